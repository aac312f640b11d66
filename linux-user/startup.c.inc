/*
 * qemu-lid's part of the command line; included by linux-user/main.c
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <sys/prctl.h>
#include "linux-user/child.h"
#include "linux-user/child-env.h"
#include "linux-user/location.h"
#include "linux-user/settings.h"
#include "qemu-lid/lid-version.h"

static int program_fd = -1;
static const char *program_execfn;

/* For flags that note_flag() deals with. */
static void handle_arg_elsewhere(const char *arg)
{
}

static void handle_arg_execfd(const char *arg)
{
    if (qemu_strtoi(arg, NULL, 10, &program_fd) ||
        fcntl(program_fd, F_GETFD) < 0) {
        error_report("-execfd: '%s' is not an open file descriptor", arg);
        exit(EXIT_FAILURE);
    }
}

static void handle_arg_execfn(const char *arg)
{
    program_execfn = arg;
}

static void print_lid_version(void)
{
    printf("with qemu-lid " LID_VERSION "\n");
}

static G_NORETURN void exit_with(GError *error)
{
    error_report("%s", error->message);
    exit(EXIT_FAILURE);
}

/* Returns the guest's environment. */
static char **begin_options(int argc, char **argv)
{
    const char *first = argc > 1 && !location_from_binfmt() ? argv[1] : "";

    settings.inherited = !strcmp(first, "-inherit");
    return child_env_init(settings.inherited || !strcmp(first, "-handed-over"));
}

static void inherit_stock_option(const char *flag, const char *variable,
                                 const char *value)
{
    static const char *const not_inherited[] = {
        "g", "E", "U", "0", "p", NULL
    };
    g_autofree char *path = NULL;

    if (*variable && !settings_has_flag(flag) &&
        !g_strv_contains(not_inherited, flag)) {
        if (!strcmp(flag, "D")) {
            value = path = location_absolute(value, NULL);
        }
        child_inherit_flag(flag, variable, value);
    }
}

static void note_flag(const char *flag, const char *variable, const char *value)
{
    GError *error = NULL;

    if (settings_has_flag(flag) && !settings_set_flag(flag, value, &error)) {
        exit_with(error);
    }
    inherit_stock_option(flag, variable, value);
}

static void finish_options(void)
{
    GError *error = NULL;

    if (!settings_finish(&error)) {
        exit_with(error);
    }
    interp_prefix = settings.sysroot ?: interp_prefix;
    cpu_model = settings.cpu ?: cpu_model;
    child_init(interp_prefix);

    /* Children append to the log that the first process starts. */
    if (last_log_filename && (last_log_mask || enable_strace) &&
        !settings.inherited && truncate(last_log_filename, 0) < 0) {
        /* It is new, or a device. */
    }
}

/* Returns a script's interpreter, or the sysroot's copy of the program. */
static int open_other_program(int *argc, char ***argv, int *optind)
{
    Program program = PROGRAM_INIT;
    ProgramRequest request = {
        .dirfd = AT_FDCWD,
        .name = exec_path,
        .argv = *argv + *optind,
        .sysroot = interp_prefix,
    };

    if (program_resolve(&request, &program) || program.fd < 0) {
        return -1;
    }
    exec_path = program.path;
    program_execfn = program.execfn;
    *optind = 0;
    *argc = program.argv->len;
    *argv = (char **)program.argv->pdata;
    return program.fd;
}

static int open_program(int *argc, char ***argv, int *optind)
{
    int fd = program_fd, other, open_errno;

    if (fd >= 0) {
        g_autofree char *name = g_path_get_basename(program_execfn ?:
                                                    exec_path);

        prctl(PR_SET_NAME, name);
        return fd;
    }
    fd = open(exec_path, O_RDONLY);
    open_errno = errno;
    if (fd >= 0 && program_is_guest(fd)) {
        return fd;
    }
    other = open_other_program(argc, argv, optind);
    if (other < 0) {
        errno = open_errno;
        return fd;
    }
    if (fd >= 0) {
        close(fd);
    }
    return other;
}

/* The open file knows its name, even if it is a memfd or has been moved. */
static bool find_real_exec_path(int fd)
{
    g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", fd);

    return readlink(link, real_exec_path, sizeof(real_exec_path) - 1) > 0 ||
           realpath(exec_path, real_exec_path);
}
