/*
 * Finding and opening the program that the emulator is to run
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/cutils.h"
#include "qemu/error-report.h"
#include "qemu.h"
#include "user-internals.h"
#include "linux-user/process/program.h"
#include "linux-user/process/way-back.h"
#include "linux-user/settings/location.h"
#include "linux-user/start/first-program.h"
#include "linux-user/task/carried.h"
#include "linux-user/task/record.h"

const char *first_program_name;
bool first_program_is_compat;
static int program_fd = -1;

void first_program_set_fd(const char *arg)
{
    if (qemu_strtoi(arg, NULL, 10, &program_fd) ||
        fcntl(program_fd, F_GETFD) < 0) {
        error_report("-execfd: '%s' is not an open file descriptor", arg);
        exit(EXIT_FAILURE);
    }
}

void first_program_set_name(const char *arg)
{
    first_program_name = arg;
}

/* Returns a script's interpreter, or the sysroot's copy of the program. */
static int open_other_program(const char *sysroot, int *argc, char ***argv,
                              int *optind)
{
    Program program = PROGRAM_INIT;
    ProgramRequest request = {
        .dirfd = AT_FDCWD,
        .name = exec_path,
        .argv = *argv + *optind,
        .sysroot = sysroot,
    };

    if (program_resolve(&request, &program) || program.fd < 0) {
        first_program_is_compat = program.is_compat;
        return -1;
    }
    exec_path = program.path;
    first_program_name = program.execfn;
    *optind = 0;
    *argc = program.argv->len;
    *argv = (char **)program.argv->pdata;
    return program.fd;
}

int first_program_open(const char *sysroot, int *argc, char ***argv,
                       int *optind)
{
    int fd = program_fd, other, open_errno;

    if (fd >= 0) {
        return fd;
    }
    if (carried_has(WAY_BACK_KEY)) {
        /* Any file will do, since nothing is going to be loaded. */
        return open(location_self(), O_RDONLY | O_CLOEXEC);
    }
    fd = open(exec_path, O_RDONLY | O_CLOEXEC);
    open_errno = errno;
    if (fd >= 0 && program_is_guest(fd)) {
        return fd;
    }
    other = open_other_program(sysroot, argc, argv, optind);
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
bool first_program_find_real_path(int fd)
{
    g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", fd);

    record_mark_program(fd);
    return readlink(link, real_exec_path, sizeof(real_exec_path) - 1) > 0 ||
           realpath(exec_path, real_exec_path);
}

bool first_program_has_original_argv0(void)
{
    return location_has_original_argv0(program_invocation_name);
}
