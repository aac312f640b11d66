/*
 * The -report file
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <sys/resource.h>
#include "qemu/error-report.h"
#include "qemu.h"
#include "user-internals.h"
#include "exec/exec-all.h"
#include "lid/object/usage.h"
#include "linux-user/object/guest-object.h"
#include "linux-user/report/counts.h"
#include "linux-user/report/json.h"
#include "linux-user/report/profile.h"
#include "linux-user/report/report.h"
#include "linux-user/settings/location.h"
#include "linux-user/settings/log.h"
#include "linux-user/settings/settings.h"

ReportBlocks report_blocks;

bool report_catches(int host_sig)
{
    switch (host_sig) {
    case SIGCHLD:
    case SIGCONT:
    case SIGTSTP:
    case SIGTTIN:
    case SIGTTOU:
    case SIGURG:
    case SIGWINCH:
        return false;
    default:
        return settings.report;
    }
}

static int open_report(void)
{
    return open(settings.report, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC,
                0666);
}

void report_init(void)
{
    struct sigaction catching, current;
    int fd;

    if (!settings.report) {
        return;
    }
    fd = open_report();
    /* A parent may have confined its children, who must run all the same. */
    if (fd < 0 && !settings.inherited) {
        error_report("cannot write the report %s: %s", settings.report,
                     strerror(errno));
        exit(EXIT_FAILURE);
    }
    close(fd);
    profile_init();

    sigaction(SIGSEGV, NULL, &catching);
    for (int sig = 1; sig < NSIG; sig++) {
        if (sig != SIGABRT && report_catches(sig) &&
            !sigaction(sig, NULL, &current) && current.sa_handler == SIG_DFL) {
            sigaction(sig, &catching, NULL);
        }
    }
}

static void reset_counts(void)
{
    report_blocks = (ReportBlocks) { 0 };
    lid_usage_reset();
}

/* The guest may have used up, or given up, its file descriptors. */
static int open_report_past_limit(void)
{
    struct rlimit old, raised;
    int fd = open_report();

    if (fd < 0 && errno == EMFILE && !getrlimit(RLIMIT_NOFILE, &old)) {
        raised = (struct rlimit) { old.rlim_max, old.rlim_max };
        setrlimit(RLIMIT_NOFILE, &raised);
        fd = open_report();
        setrlimit(RLIMIT_NOFILE, &old);
    }
    return fd;
}

static void append_library(GString *line, const LidUsage *usage)
{
    g_string_append(line, "{\"soname\": ");
    lid_json_string(line, lid_soname(&usage->description));
    if (usage->reason) {
        g_string_append(line, ", \"mode\": \"emulated\", \"reason\": ");
        lid_json_string(line, usage->reason);
    } else {
        g_string_append_printf(line, ", \"mode\": \"native\", \"calls\": %"
                               PRIu64 ", \"callbacks\": %" PRIu64
                               ", \"faults\": %" PRIu64, lid_usage_calls(usage),
                               usage->callbacks, usage->faults);
    }
    g_string_append(line, usage->next ? "}, " : "}");
}

/* In a container the static build sees no LIDs, yet should say why. */
static void append_all_as_emulated(GString *line)
{
    const char *separator = "";
    const GuestObject *object;

    WITH_MMAP_LOCK_GUARD() {
        QTAILQ_FOREACH(object, &guest_objects, next) {
            if (lid_elf_info(object->elf)->soname) {
                g_string_append_printf(line, "%s{\"soname\": ", separator);
                lid_json_string(line, lid_elf_info(object->elf)->soname);
                g_string_append(line, ", \"mode\": \"emulated\", \"reason\": "
                                "\"" LOCATION_STATIC_REASON "\"}");
                separator = ", ";
            }
        }
    }
}

void report_write(void)
{
    g_autoptr(GString) line = NULL;
    int fd;

    if (!settings.report) {
        return;
    }
    profile_write();
    line = g_string_new("{\"program\": ");
    lid_json_string(line, exec_path);
    g_string_append_printf(line, ", \"pid\": %d, \"libraries\": [", getpid());
    for (const LidUsage *usage = lid_usages; usage; usage = usage->next) {
        append_library(line, usage);
    }
    if (!lid_usages && location_is_static()) {
        append_all_as_emulated(line);
    }
    g_string_append_printf(line, "], \"blocks\": {\"translated\": %" PRIu64
                           ", \"from_cache\": %" PRIu64 "}}\n",
                           report_blocks.translated, report_blocks.from_cache);
    reset_counts();

    /* One write, so that the lines of several processes never mix. */
    fd = open_report_past_limit();
    if (fd < 0 || qemu_write_full(fd, line->str, line->len) != line->len) {
        qemu_log_mask(LOG_LID, "lid: cannot write %s: %s\n", settings.report,
                      strerror(errno));
    }
    close(fd);
}

void report_fork_child(void)
{
    profile_fork_child();
    reset_counts();
}
