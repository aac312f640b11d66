/*
 * Running the programs that the guest executes under this emulator
 *
 * The emulator makes the checks that the kernel would, and then executes
 * itself with the open program and its own options.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <sys/syscall.h>
#include "qemu/error-report.h"
#include "qemu.h"
#include "user-internals.h"
#include "user/safe-syscall.h"
#include "special-errno.h"
#include "linux-user/limits/limits.h"
#include "linux-user/process/child.h"
#include "linux-user/process/child-env.h"
#include "linux-user/process/compat.h"
#include "linux-user/process/spare.h"
#include "linux-user/sandbox/landlock.h"
#include "linux-user/sandbox/seccomp.h"
#include "linux-user/task/carried.h"
#include "linux-user/trace/tracee.h"
#include "linux-user/settings/location.h"
#include "linux-user/memory/low-addresses.h"
#include "linux-user/report/report.h"
#include "linux-user/settings/settings.h"
#include "linux-user/cache/tb-cache.h"

typedef struct InheritedFlag {
    const char *flag;
    const char *variable;
    char *value;
} InheritedFlag;

static GSList *inherited_flags;
static GSList *launcher;
static const char *child_sysroot;
static struct stat starting_root;

void child_init(const char *sysroot)
{
    child_sysroot = sysroot;
    stat("/", &starting_root);
}

void child_inherit_flag(const char *flag, const char *variable,
                        const char *value)
{
    InheritedFlag *inherited = g_new(InheritedFlag, 1);

    *inherited = (InheritedFlag) { flag, variable, g_strdup(value) };
    inherited_flags = g_slist_append(inherited_flags, inherited);
}

void child_add_launcher_word(const char *word)
{
    launcher = g_slist_append(launcher, g_strdup(word));
}

static void add_flag(GPtrArray *argv, const char *flag, const char *value)
{
    g_ptr_array_add(argv, g_strconcat("-", flag, NULL));
    if (value) {
        g_ptr_array_add(argv, g_strdup(value));
    }
}

/* @spare is the descriptor of the spare emulator, or -1 for this one. */
static GPtrArray *emulator_flags(char **host_env, int spare)
{
    GSList *words = spare < 0 ? launcher : NULL;
    GPtrArray *argv = g_ptr_array_new();

    for (GSList *word = words; word; word = word->next) {
        g_ptr_array_add(argv, g_strdup(word->data));
    }
    g_ptr_array_add(argv, g_strdup(location_self()));
    add_flag(argv, "inherit", NULL);
    for (GSList *word = words; word; word = word->next) {
        add_flag(argv, "launcher", word->data);
    }
    if (spare >= 0) {
        carried_add(argv, SPARE_KEY, "%d", spare);
    }
    limits_carry(argv);
    landlock_carry(argv);
    seccomp_carry(argv);
    trace_carry(argv);
    settings_append_flags(argv);
    for (GSList *item = inherited_flags; item; item = item->next) {
        const InheritedFlag *inherited = item->data;

        if (!g_environ_getenv(host_env, inherited->variable)) {
            add_flag(argv, inherited->flag, inherited->value);
        }
    }
    return argv;
}

static char **emulator_command(const Program *program, char **host_env,
                               int spare)
{
    g_autofree char *fd = g_strdup_printf("%d", program->fd);
    GPtrArray *argv = emulator_flags(host_env, spare);

    add_flag(argv, "execfd", fd);
    add_flag(argv, "execfn", program->execfn);
    add_flag(argv, "0", program->argv->pdata[0]);
    add_flag(argv, "-", program->path);
    for (int i = 1; i < program->argv->len; i++) {
        g_ptr_array_add(argv, g_strdup(program->argv->pdata[i]));
    }
    g_ptr_array_add(argv, NULL);
    return (char **)g_ptr_array_free(argv, false);
}

/* A signal that came first must be handled, not lost: hence safe_syscall. */
static int host_exec(const char *path, char *const *argv, char *const *envp)
{
    safe_syscall(__NR_execve, path, argv, envp);
    return errno;
}

static bool root_has_changed(void)
{
    struct stat root;

    return stat("/", &root) < 0 || root.st_dev != starting_root.st_dev ||
           root.st_ino != starting_root.st_ino;
}

/* Neither a filter nor a tracer could follow the program to the kernel. */
static bool must_stay_emulated(void)
{
    return current_task()->filter || current_task()->tracee.is_traced;
}

static void set_command(Exec *exec, int spare)
{
    g_strfreev(exec->command);
    exec->command = emulator_command(&exec->program, exec->host_env, spare);
}

/* Returns false if it could not be tried, or the usual way may do better. */
static bool exec_spare(Exec *exec, int *error)
{
    bool is_needed = spare_is_running() || landlock_is_in_force() ||
                     root_has_changed();
    int spare = is_needed ? spare_open() : -1;

    if (spare < 0) {
        return false;
    }
    set_command(exec, spare);
    safe_syscall(__NR_execveat, spare, "", exec->command, exec->host_env,
                 AT_EMPTY_PATH);
    *error = errno;
    close(spare);
    return *error == E2BIG || *error == QEMU_ERESTARTSYS;
}

static int exec_emulator(Exec *exec)
{
    int error;

    exec->host_env = child_env_pack(exec->envp, !must_stay_emulated());
    fcntl(exec->program.fd, F_SETFD, 0);
    low_addresses_request();
    trace_hold_marks(true);

    if (!exec_spare(exec, &error)) {
        error = ENOENT;
        set_command(exec, -1);
    }
    if (error == ENOENT && !launcher) {
        /* This works even if the file is outside our root, or is gone. */
        error = host_exec("/proc/self/exe", exec->command, exec->host_env);
    }
    if (error == ENOENT) {
        error = host_exec(exec->command[0], exec->command, exec->host_env);
    }

    trace_hold_marks(false);
    low_addresses_withdraw();
    fcntl(exec->program.fd, F_SETFD, FD_CLOEXEC);
    return error;
}

static int exec_kernel(Exec *exec)
{
    const ProgramRequest *request = &exec->request;
    struct rlimit limits[LIMIT_COUNT];
    int error = EPERM;

    if (must_stay_emulated()) {
        return error;
    }
    g_free(exec->host_path);
    exec->host_path = program_request_path(request);
    limits_impose_on_host(limits);
    if (request->dirfd == AT_FDCWD && !request->flags) {
        error = host_exec(exec->host_path, request->argv, exec->envp);
    } else {
        safe_syscall(__NR_execveat, request->dirfd, exec->host_path,
                     request->argv, exec->envp, request->flags);
        error = errno;
    }
    limits_lift_from_host(limits);
    return error;
}

static int exec_compat(Exec *exec)
{
    GPtrArray *way_back = emulator_flags(NULL, -1);
    char **envp = exec->envp;
    int error = ENOENT;

    exec->command = root_has_changed() ? NULL :
        compat_command(&exec->program, launcher, child_sysroot, way_back,
                       &envp);
    g_ptr_array_set_free_func(way_back, g_free);
    g_ptr_array_unref(way_back);
    if (exec->command) {
        exec->host_env = envp;
        error = host_exec(exec->command[0], exec->command, envp);
    }
    return error == E2BIG || error == QEMU_ERESTARTSYS ? error
                                                       : exec_kernel(exec);
}

/* A search of PATH fails earlier, and so never gets here. */
static void before_exec(void)
{
    report_write();
    tb_cache_save(false);
}

static int exec_guest(Exec *exec)
{
    int error;

    /* Before Linux 6.8, only a real exec shows whether Landlock allows it. */
    if (landlock_is_in_force() && !program_can_ask_kernel()) {
        return exec_kernel(exec);
    }
    /* Only the kernel can grant privileges; a new root may lack our files. */
    if ((exec->program.privileged || root_has_changed()) &&
        !must_stay_emulated()) {
        error = exec_kernel(exec);
        if (error != ENOEXEC) {
            return error;
        }
    }
    error = exec_emulator(exec);
    if (error == E2BIG || error == QEMU_ERESTARTSYS) {
        return error;
    }
    return exec_kernel(exec);
}

int child_exec(Exec *exec)
{
    ProgramRequest *request = &exec->request;
    Program *program = &exec->program;
    bool is_ours = settings.child_exec || must_stay_emulated();
    const char *name = request->name;
    int error;

    request->name = exec->own_path ?: name;
    request->name_is_hosts = exec->own_path;
    if (is_ours) {
        request->sysroot = child_sysroot;
    }
    error = -program_resolve(request, program);
    if (!error) {
        before_exec();
    }
    if (!error && program->fd < 0 && must_stay_emulated()) {
        /* A shell runs a script without "#!" itself, after this error. */
        return program_is_text(request) ? ENOEXEC : EPERM;
    }
    if (is_ours && program->is_compat) {
        return exec_compat(exec);
    }
    if (error ? !is_ours : !is_ours || program->fd < 0) {
        return exec_kernel(exec);
    }
    if (!error && exec->own_path) {
        g_free(program->execfn);
        program->execfn = g_strdup(name);
    }
    return error ?: exec_guest(exec);
}

void child_exec_first(const char *name, char **argv, char **envp)
{
    Exec exec = {
        .request = { AT_FDCWD, name, .argv = argv },
        .envp = envp,
        .program = PROGRAM_INIT,
    };

    error_report("cannot execute %s: %s", name, strerror(child_exec(&exec)));
    exit(EXIT_FAILURE);
}

void child_exec_free(Exec *exec)
{
    if (exec) {
        exec->program.fd = -1;
        program_clear(&exec->program);
        g_free((void *)exec->request.argv);
        g_free(exec->envp);
        g_free(exec->own_path);
        g_free(exec->host_path);
        g_strfreev(exec->command);
        g_strfreev(exec->host_env);
        g_free(exec);
    }
}
