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
#include "qemu.h"
#include "user-internals.h"
#include "user/safe-syscall.h"
#include "special-errno.h"
#include "linux-user/process/child.h"
#include "linux-user/process/child-env.h"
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

static char **emulator_command(const Program *program, char **host_env)
{
    g_autofree char *fd = g_strdup_printf("%d", program->fd);
    GPtrArray *argv = g_ptr_array_new();

    for (GSList *word = launcher; word; word = word->next) {
        g_ptr_array_add(argv, g_strdup(word->data));
    }
    g_ptr_array_add(argv, g_strdup(location_self()));
    add_flag(argv, "inherit", NULL);
    for (GSList *word = launcher; word; word = word->next) {
        add_flag(argv, "launcher", word->data);
    }
    settings_append_flags(argv);
    for (GSList *item = inherited_flags; item; item = item->next) {
        const InheritedFlag *inherited = item->data;

        if (!g_environ_getenv(host_env, inherited->variable)) {
            add_flag(argv, inherited->flag, inherited->value);
        }
    }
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

static int exec_emulator(const Program *program, char **envp)
{
    g_auto(GStrv) host_env = child_env_pack(envp);
    g_auto(GStrv) argv = emulator_command(program, host_env);
    int error = ENOENT;

    fcntl(program->fd, F_SETFD, 0);
    low_addresses_request();
    if (!launcher) {
        /* This works even if the file is outside our root, or is gone. */
        error = host_exec("/proc/self/exe", argv, host_env);
    }
    if (error == ENOENT) {
        error = host_exec(argv[0], argv, host_env);
    }
    low_addresses_withdraw();
    fcntl(program->fd, F_SETFD, FD_CLOEXEC);
    return error;
}

static int exec_kernel(const ProgramRequest *request, char **envp)
{
    g_autofree char *path = program_host_path(request->sysroot, request->name);

    if (request->dirfd == AT_FDCWD && !request->flags) {
        return host_exec(path, request->argv, envp);
    }
    safe_syscall(__NR_execveat, request->dirfd, path, request->argv, envp,
                 request->flags);
    return errno;
}

static bool root_has_changed(void)
{
    struct stat root;

    return stat("/", &root) < 0 || root.st_dev != starting_root.st_dev ||
           root.st_ino != starting_root.st_ino;
}

/* A search of PATH fails earlier, and so never gets here. */
static void before_exec(void)
{
    report_write();
    tb_cache_save(false);
}

static int exec_guest(const ProgramRequest *request, const Program *program,
                      char **envp)
{
    int error;

    /* Only the kernel can grant privileges; a new root may lack our files. */
    if (program->privileged || root_has_changed()) {
        error = exec_kernel(request, envp);
        if (error != ENOEXEC) {
            return error;
        }
    }
    error = exec_emulator(program, envp);
    if (error == E2BIG || error == QEMU_ERESTARTSYS) {
        return error;
    }
    return exec_kernel(request, envp);
}

int child_exec(ProgramRequest *request, const char *own_path, char **envp)
{
    Program program = PROGRAM_INIT;
    const char *name = request->name;
    int error;

    request->name = own_path ?: name;
    if (settings.child_exec && !own_path) {
        request->sysroot = child_sysroot;
    }
    error = -program_resolve(request, &program);
    if (!error) {
        before_exec();
    }
    if (!settings.child_exec || (!error && program.fd < 0)) {
        error = exec_kernel(request, envp);
    } else if (!error) {
        if (own_path) {
            g_free(program.execfn);
            program.execfn = g_strdup(name);
        }
        error = exec_guest(request, &program, envp);
    }
    program_clear(&program);
    errno = error;
    return -1;
}
