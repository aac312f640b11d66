/*
 * The -profile file, which "qemu-lid profile" sums up
 *
 * Each guest thread has a timer on its own CPU clock, so that no sleeping
 * thread is ever interrupted. The handler only notes where the thread was;
 * the CPU loop finds out whose code that is.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <sys/syscall.h>
#include "qemu/timer.h"
#include "qemu.h"
#include "user-internals.h"
#include "signal-common.h"
#include "host-signal.h"
#include "exec/cpu-common.h"
#include "exec/exec-all.h"
#include "tcg/tcg.h"
#include "tcg/insn-start-words.h"
#include "user/signal.h"
#include "lid/call/call.h"
#include "lid/host/host.h"
#include "lid/object/host-object.h"
#include "lid/object/usage.h"
#include "linux-user/object/guest-object.h"
#include "linux-user/report/counts.h"
#include "linux-user/report/profile.h"
#include "linux-user/settings/settings.h"

#define PERIOD_NANOSECONDS 1000000
#define MAX_PENDING 8
#define HELPER_STACK_WORDS 128

typedef struct Sample {
    const char *metric;
    const char *soname;         /* of a native call */
    uintptr_t pc;
    uintptr_t generated_pc;     /* in translated code, or its return address */
    uint64_t nanoseconds;
} Sample;

typedef struct Sampler {
    bool started;
    bool collecting;
    int timer;
    uint64_t last_time;
    int count;
    Sample pending[MAX_PENDING];
} Sampler;

static __thread Sampler sampler;
static pthread_key_t stop_at_thread_exit;
static struct sigaction qemus_action;
static GHashTable *times;       /* "metric\tname\t" to uint64_t; mmap_lock */

static uint64_t thread_time(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * NANOSECONDS_PER_SECOND + now.tv_nsec;
}

static bool is_generated(uintptr_t pc)
{
    return in_code_gen_buffer((void *)(pc - tcg_splitwx_diff));
}

/* Time in a helper belongs to the block that called it. */
static uintptr_t find_generated_pc(host_sigcontext *uc)
{
    const uintptr_t *stack = (const uintptr_t *)lid_host_sp(uc);

    if (is_generated(host_signal_pc(uc))) {
        return host_signal_pc(uc);
    }
#ifdef HOST_AARCH64
    if (is_generated(uc->uc_mcontext.regs[30])) {
        return uc->uc_mcontext.regs[30];
    }
#endif
    for (int i = 0; i < HELPER_STACK_WORDS; i++) {
        if (is_generated(stack[i])) {
            return stack[i];
        }
    }
    return 0;
}

static Sample observe(host_sigcontext *uc)
{
    const char *soname = lid_current_soname();

    if (soname) {
        return (Sample) { "native", soname };
    }
    if (!thread_cpu->running) {
        return (Sample) { "system" };
    }
    if (have_mmap_lock()) {
        return (Sample) { "translation" };
    }
    return (Sample) { NULL, NULL, host_signal_pc(uc), find_generated_pc(uc) };
}

static void take_sample(int sig, siginfo_t *info, void *context)
{
    Sample sample, *last = &sampler.pending[MAX(sampler.count - 1, 0)];
    uint64_t now;

    if (info->si_code != SI_TIMER) {
        qemus_action.sa_sigaction(sig, info, context);
        return;
    }
    if (!thread_cpu || sampler.collecting) {
        return;
    }
    now = thread_time();
    sample = observe(context);

    /* A long native call gives many samples before the loop next runs. */
    if (!sampler.count || (sampler.count < MAX_PENDING &&
                           (!sample.soname || sample.soname != last->soname))) {
        last = &sampler.pending[sampler.count++];
        *last = sample;
    }
    last->nanoseconds += now - sampler.last_time;
    sampler.last_time = now;
    cpu_exit(thread_cpu);
}

static void stop_sampling(void *unused)
{
    syscall(SYS_timer_delete, sampler.timer);
}

static void start_sampling(void)
{
    struct itimerspec period = {
        .it_value.tv_nsec = PERIOD_NANOSECONDS,
        .it_interval.tv_nsec = PERIOD_NANOSECONDS,
    };
    struct sigevent event = {
        .sigev_notify = SIGEV_THREAD_ID,
        .sigev_signo = host_interrupt_signal,
        ._sigev_un._tid = qemu_get_thread_id(),
    };

    sampler.started = true;
    sampler.last_time = thread_time();
    if (!syscall(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event,
                 &sampler.timer)) {
        pthread_setspecific(stop_at_thread_exit, &sampler);
        syscall(SYS_timer_settime, sampler.timer, 0, &period, NULL);
    }
}

void profile_init(void)
{
    struct sigaction action = {
        .sa_sigaction = take_sample,
        .sa_flags = SA_SIGINFO | SA_RESTART,
    };

    if (settings.profile) {
        times = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        pthread_key_create(&stop_at_thread_exit, stop_sampling);
        sigfillset(&action.sa_mask);
        sigaction(host_interrupt_signal, &action, &qemus_action);
        start_sampling();
    }
}

void profile_fork_child(void)
{
    if (times) {
        g_hash_table_remove_all(times);
        sampler.count = 0;
        start_sampling();
    }
}

static char *record_key(const char *metric, const char *name,
                        const char *detail)
{
    g_autofree char *escaped_name = g_strescape(name, NULL);
    g_autofree char *escaped_detail = g_strescape(detail, NULL);

    return g_strjoin("\t", metric, escaped_name, escaped_detail, NULL);
}

/* Leaf functions run inside translated blocks, and only their PC tells. */
static const char *native_soname_at(uintptr_t pc)
{
    const LidHostObject *object = lid_host_object_at(pc);
    const char *slash = object && object->path ? strrchr(object->path, '/')
                                               : NULL;

    if (slash && object->module && object->module->verdict->fetched) {
        return lid_soname(object->module->description);
    }
    for (LidUsage *usage = lid_usages; slash && usage; usage = usage->next) {
        if (!usage->reason &&
            !strcmp(slash + 1, lid_host_soname(&usage->description))) {
            return lid_soname(&usage->description);
        }
    }
    return NULL;
}

static char *guest_key(const Sample *sample)
{
    uint64_t data[TARGET_INSN_START_WORDS];
    const GuestObject *object, *program = QTAILQ_FIRST(&guest_objects);
    const char *metric = "emulated";

    if (!sample->generated_pc ||
        !cpu_unwind_state_data(thread_cpu, sample->generated_pc, data)) {
        data[0] = thread_cpu->cc->get_pc(thread_cpu);
    }
    object = guest_object_at(data[0]);
    if (!object) {
        return record_key("program", "(generated code)", "");
    }
    if (object == program) {
        metric = "program";
    } else if (object == QTAILQ_NEXT(program, next) &&
               lid_elf_info(program->elf)->interpreter) {
        metric = "loader";
    }
    return record_key(metric, lid_elf_info(object->elf)->soname ?: object->path,
                      "");
}

static void file_sample(const Sample *sample)
{
    const char *soname = sample->soname ?: native_soname_at(sample->pc);
    char *key = soname ? record_key("native", soname, "") :
                sample->metric ? record_key(sample->metric, "", "") :
                guest_key(sample);
    const uint64_t *earlier = g_hash_table_lookup(times, key);
    uint64_t total = sample->nanoseconds + (earlier ? *earlier : 0);

    g_hash_table_insert(times, key, g_memdup2(&total, sizeof(total)));
}

void profile_collect(void)
{
    if (likely(!times)) {
        return;
    }
    if (!sampler.started) {
        start_sampling();
    }
    if (qatomic_read(&sampler.count)) {
        sampler.collecting = true;
        signal_barrier();
        WITH_MMAP_LOCK_GUARD() {
            for (int i = 0; i < sampler.count; i++) {
                file_sample(&sampler.pending[i]);
            }
        }
        sampler.count = 0;
        signal_barrier();
        sampler.collecting = false;
    }
}

static void add_record(GString *out, const char *metric, const char *name,
                       const char *detail, uint64_t value)
{
    if (value) {
        g_autofree char *key = record_key(metric, name, detail);

        g_string_append_printf(out, "%s\t%" PRIu64 "\n", key, value);
    }
}

static void add_library(GString *out, const LidUsage *usage)
{
    const LidFile *file = usage->description.file;
    const LidLibrary *library = usage->description.library;
    const char *soname = lid_soname(&usage->description);

    add_record(out, usage->reason ? "refused" : "bound", soname,
               usage->reason ?: "", 1);
    add_record(out, "path", soname, usage->path, !!usage->reason);
    add_record(out, "calls", soname, "", lid_usage_calls(usage));
    add_record(out, "callbacks", soname, "", usage->callbacks);
    add_record(out, "faults", soname, "", usage->faults);
    for (uint32_t i = 0; usage->calls && i < library->symbol_count; i++) {
        const LidSymbol *symbol = &file->symbols[library->first_symbol + i];

        add_record(out, "gate", soname, lid_string(file, symbol->name),
                   usage->calls[i]);
    }
}

static void add_times(GString *out)
{
    GHashTableIter iterator;
    void *key, *total;

    WITH_MMAP_LOCK_GUARD() {
        g_hash_table_iter_init(&iterator, times);
        while (g_hash_table_iter_next(&iterator, &key, &total)) {
            g_string_append_printf(out, "%s\t%" PRIu64 "\n", (char *)key,
                                   *(uint64_t *)total);
        }
        g_hash_table_remove_all(times);
    }
}

/* For the advice on those that no selected LID describes. */
static void add_paths(GString *out)
{
    const GuestObject *object;

    WITH_MMAP_LOCK_GUARD() {
        QTAILQ_FOREACH(object, &guest_objects, next) {
            if (lid_elf_info(object->elf)->soname) {
                add_record(out, "path", lid_elf_info(object->elf)->soname,
                           object->path, 1);
            }
        }
    }
}

void profile_write(void)
{
    g_autoptr(GString) out = NULL;
    int fd;

    if (!times || !thread_cpu) {
        return;
    }
    out = g_string_new(NULL);
    profile_collect();
    add_times(out);
    for (const LidUsage *usage = lid_usages; usage; usage = usage->next) {
        add_library(out, usage);
    }
    add_paths(out);
    add_record(out, "translated", "", "", report_blocks.translated);
    add_record(out, "from_cache", "", "", report_blocks.from_cache);

    fd = open(settings.profile, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC,
              0666);
    if (fd < 0 || qemu_write_full(fd, out->str, out->len) != out->len) {
        qemu_log("cannot write %s: %s\n", settings.profile, strerror(errno));
    }
    close(fd);
}
