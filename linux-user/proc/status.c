/*
 * The lines of /proc/PID/status and limits that only the emulator knows
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "linux-user/limits/limits.h"
#include "linux-user/proc/status.h"
#include "linux-user/sandbox/seccomp.h"

/* Replaces the rest of the line that begins with @label. */
static void G_GNUC_PRINTF(3, 4)
replace_line(GString *text, const char *label, const char *format, ...)
{
    g_autofree char *value = NULL;
    const char *line = strstr(text->str, label);
    va_list rest;

    va_start(rest, format);
    value = g_strdup_vprintf(format, rest);
    va_end(rest);
    if (line) {
        size_t start = line + strlen(label) - text->str;

        g_string_erase(text, start, strcspn(text->str + start, "\n"));
        g_string_insert(text, start, value);
    }
}

/* Saves ps from reading every record. It misses a filter that root has set. */
static bool may_have_filter(const GString *status)
{
    return strstr(status->str, "\nNoNewPrivs:\t1");
}

bool status_correct(const ProcEntry *entry, GString *text)
{
    static const char count_label[] = "\nSeccomp_filters:";
    const char *count = strstr(text->str, count_label);
    int hosts = count ? atoi(count + strlen(count_label)) : 0;
    g_auto(RemoteRecord) remote = REMOTE_RECORD_CLOSED;
    ProcessRecord *shown = &remote.copy;
    const Filter *filter = entry->is_own ? seccomp_filter_of(entry->tid) : NULL;

    if (filter) {
        shown->seccomp_mode = seccomp_mode(filter);
        shown->seccomp_count = seccomp_count(filter);
    } else if (entry->is_own || !may_have_filter(text) ||
               !record_open_at(entry->directory, &remote) ||
               !shown->seccomp_mode) {
        return false;
    }
    replace_line(text, "\nSeccomp:", "\t%d", shown->seccomp_mode);
    replace_line(text, count_label, "\t%d", hosts + shown->seccomp_count);
    return true;
}

static char *limit_text(rlim_t value)
{
    return value == RLIM_INFINITY ? g_strdup("unlimited")
                                  : g_strdup_printf("%lu", value);
}

bool status_correct_limits(const ProcEntry *entry, GString *text)
{
    static const char *const labels[LIMIT_COUNT] = {
        [LIMIT_AS] = "Max address space         ",
        [LIMIT_DATA] = "Max data size             ",
        [LIMIT_STACK] = "Max stack size            ",
    };
    g_auto(RemoteRecord) remote = REMOTE_RECORD_CLOSED;
    const MemoryLimit *limits = entry->is_own ? limits_own()
                                              : remote.copy.limits;
    bool is_changed = false;

    if (!entry->is_own && !record_open_at(entry->directory, &remote)) {
        return false;
    }
    for (int i = 0; i < LIMIT_COUNT; i++) {
        g_autofree char *soft = limit_text(limits[i].value.rlim_cur);
        g_autofree char *hard = limit_text(limits[i].value.rlim_max);

        if (limits[i].is_set) {
            replace_line(text, labels[i], "%-20s %-20s %-10s", soft, hard,
                         "bytes");
            is_changed = true;
        }
    }
    return is_changed;
}
