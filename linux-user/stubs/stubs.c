/*
 * The hooks in linux-user/, for a guest without our additions
 *
 * Each does what stock QEMU does in its place.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <linux/binfmts.h>
#include "qemu.h"
#include "user/cpu_loop.h"
#include "elf.h"
#include "user-internals.h"
#include "exec/page-protection.h"
#include "user-mmap.h"
#include "lid/libc/fork.h"
#include "linux-user/cache/ahead.h"
#include "linux-user/cache/tb-cache.h"
#include "linux-user/calls/dispatch.h"
#include "linux-user/clone/thread.h"
#include "linux-user/clone/vfork.h"
#include "linux-user/code/checked.h"
#include "linux-user/code/file-writes.h"
#include "linux-user/guest/cpu.h"
#include "linux-user/limits/stack.h"
#include "linux-user/memory/address-space.h"
#include "linux-user/memory/sharing.h"
#include "linux-user/object/guest-object.h"
#include "linux-user/object/loading.h"
#include "linux-user/pages/large-pages.h"
#include "linux-user/passthrough/native-signal.h"
#include "linux-user/passthrough/passthrough.h"
#include "linux-user/report/profile.h"
#include "linux-user/report/report.h"
#include "linux-user/start/first-program.h"
#include "linux-user/start/guest-start.h"
#include "linux-user/start/options.h"
#include "linux-user/task/qemu-calls.h"
#include "linux-user/trace/hooks.h"

/* start/ */

const char *first_program_name;

void guest_start_inherit(char **argv, char **envp)
{
}

void guest_start_run(CPUArchState *env)
{
}

char **options_begin(int argc, char **argv)
{
    return environ;
}

bool options_are_absent(void)
{
    return false;
}

void options_note_variable(const char *flag, const char *variable,
                           const char *value)
{
}

void options_note_flag(const char *flag, const char *variable,
                       const char *value)
{
}

void options_finish(const char **sysroot, const char **cpu_model,
                    const char *log_file)
{
    if (log_file && truncate(log_file, 0) < 0) {
        /* It is new, or a device. */
    }
}

void options_print_version(void)
{
}

void options_print_defaults(void)
{
}

int first_program_open(const char *sysroot, int *argc, char ***argv,
                       int *optind)
{
    return open(exec_path, O_RDONLY);
}

bool first_program_find_real_path(int fd)
{
    return realpath(exec_path, real_exec_path);
}

bool first_program_has_original_argv0(void)
{
    return qemu_getauxval(AT_FLAGS) & AT_FLAGS_PRESERVE_ARGV0;
}

/* calls/ */

abi_long calls_dispatch(CPUArchState *env, int number, abi_long arg1,
                        abi_long arg2, abi_long arg3, abi_long arg4,
                        abi_long arg5, abi_long arg6, abi_long arg7,
                        abi_long arg8)
{
    return do_syscall1(env, number, arg1, arg2, arg3, arg4, arg5, arg6, arg7,
                       arg8);
}

/* limits/ */

abi_ulong stack_first_size(abi_ulong qemus_size)
{
    return qemus_size;
}

abi_long stack_map(abi_ulong size, int prot)
{
    return target_mmap(0, size, prot, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

/* trace/ */

int trace_unmark_signal(int host_sig, siginfo_t *info)
{
    return host_sig;
}

int trace_signal(CPUArchState *env, int sig, target_siginfo_t *info)
{
    return sig;
}

void trace_enter_handler(CPUArchState *env,
                         const struct target_sigaction *action)
{
}

void trace_resume_guest(CPUArchState *env)
{
}

void trace_fatal_signal(CPUArchState *env, int sig)
{
}

void trace_raise(int host_sig)
{
    raise(host_sig);
}

/* clone/ */

void thread_inherit(TaskState *child, const TaskState *parent)
{
}

void thread_start(CPUArchState *env)
{
}

void thread_run(CPUArchState *env)
{
    cpu_loop(env);
}

void thread_end(void)
{
    pthread_exit(NULL);
}

pid_t vfork_fork(CPUArchState *env, unsigned int flags)
{
    return fork();
}

void vfork_end(pid_t pid)
{
}

void vfork_exit(void)
{
}

/* report/ */

void report_init(void)
{
}

bool report_catches(int host_sig)
{
    return false;
}

void report_write(void)
{
}

void report_fork_child(void)
{
}

void profile_collect(void)
{
}

/* passthrough/ and guest/ */

void passthrough_init(char **guest_environment)
{
}

bool host_memory_allows(uint64_t start, uint64_t size, int flags)
{
    return false;
}

void host_memory_forget(uint64_t start, uint64_t last)
{
}

void *lock_io_buffer(int fd, int type, uint64_t start, uint64_t size)
{
    return lock_user(type, start, size, type == VERIFY_READ);
}

bool native_signal_intercept(int host_sig, siginfo_t *info, void *context)
{
    return false;
}

void native_signal_deliver(void *context)
{
}

void lid_fork_prepare(bool is_vfork)
{
}

void lid_fork_done(bool child)
{
}

void guest_prepare_vdso(vaddr vdso)
{
}

void guest_new_thread(CPUArchState *env)
{
}

/* cache/ */

void tb_cache_rule_out(const char *reason)
{
}

bool ahead_is_requested;

int ahead_load(int fd)
{
    g_assert_not_reached();
}

void ahead_compile_if_requested(CPUState *cpu)
{
}

void tb_cache_start(void)
{
}

vaddr tb_cache_place_elf(vaddr hint, vaddr length, int fd)
{
    return hint;
}

vaddr tb_cache_place_mapping(vaddr hint, vaddr length, int prot, int flags,
                             int fd, off_t offset)
{
    return hint;
}

int tb_cache_opened(int fd, int flags)
{
    return fd;
}

void tb_cache_save(bool exiting)
{
}

void tb_cache_fork_child(void)
{
}

/* object/ and code/ */

void loading_note_mapping(vaddr start, vaddr length, int prot, int flags,
                          int fd, off_t offset)
{
}

void guest_object_unmapping(vaddr start, vaddr length)
{
}

void guest_object_may_change(vaddr start, vaddr last)
{
}

void *checked_code_source(vaddr pc, void *host, int index)
{
    return host;
}

int code_file_opened(int fd, int flags)
{
    return fd;
}

void code_after_syscall(int number, int fd, abi_long offset, abi_long result)
{
}

/* memory/ and pages/ */

bool guest_range_is_mappable(abi_ulong start, abi_ulong size)
{
    return guest_range_valid_untagged(start, size);
}

abi_ulong address_for_program(abi_ulong usual)
{
    return usual;
}

bool mapping_may_be_written(int flags, int fd)
{
    return true;
}

MapInfo large_pages_describe(IntervalTreeRoot *host_maps, vaddr start)
{
    uintptr_t at = (uintptr_t)g2h_untagged(start);

    return *container_of(interval_tree_iter_first(host_maps, at, at), MapInfo,
                         itree);
}

void large_pages_attached(vaddr start, vaddr size)
{
}

void large_pages_fork_child(void)
{
}
