/*
 * How the 32-bit emulator hands its guest's children back to ours
 *
 * This serves every guest.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <sys/syscall.h>
#include "qemu/path.h"
#include "qemu.h"
#include "user-internals.h"
#include "user/safe-syscall.h"
#include "elf.h"
#include "linux-user/process/child-mask.h"
#include "linux-user/process/way-back.h"
#include "linux-user/process/words.h"

/* Then an exec is likely to succeed. The kernel finds the errors. */
static bool is_program(const char *name)
{
    int fd = faccessat(AT_FDCWD, name, X_OK, AT_EACCESS) ? -1 :
             open(name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    char start[SELFMAG] = "";
    struct stat status;
    bool is_plain = fd >= 0 && !fstat(fd, &status) && S_ISREG(status.st_mode) &&
                    !(status.st_mode & (S_ISUID | S_ISGID)) &&
                    read(fd, start, sizeof(start)) > 0;

    if (fd >= 0) {
        close(fd);
    }
    return is_plain && (!memcmp(start, "#!", 2) ||
                        !memcmp(start, ELFMAG, SELFMAG));
}

static char **mask_variables(char **envp)
{
    GPtrArray *variables = g_ptr_array_new();

    for (char **entry = envp; *entry; entry++) {
        bool is_masked = child_mask_hides_from_loader(*entry) ||
                         g_str_has_prefix(*entry, "QEMU_");
        g_autofree char *variable = g_strconcat(is_masked ? CHILD_MASK : "",
                                                *entry, NULL);

        words_add(variables, variable);
    }
    return words_end(variables);
}

bool way_back_exec(int dirfd, const char *name, char **argv, char **envp)
{
    const char *way_back = getenv(WAY_BACK);
    GPtrArray *command = NULL;
    g_auto(GStrv) start = NULL, words = NULL, variables = NULL;

    if (!way_back || qemu_getauxval(AT_SECURE) || dirfd != AT_FDCWD ||
        !argv[0] || !is_program(path(name)) ||
        !g_shell_parse_argv(way_back, NULL, &start, NULL)) {
        return false;
    }
    command = g_ptr_array_new();
    words_add_all(command, (const char **)start);
    words_add(command, "-carry", WAY_BACK_KEY "=", "--", name);
    words_add_all(command, (const char **)argv);
    words = words_end(command);
    variables = mask_variables(envp);
    safe_syscall(__NR_execve, words[0], words, variables);
    return true;
}
