/*
 * Working out what execve would run
 *
 * This follows the kernel's fs/exec.c, binfmt_script.c and binfmt_elf.c as
 * far as they can still fail with an error code. It uses no QEMU headers.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_PROCESS_PROGRAM_H
#define LINUX_USER_PROCESS_PROGRAM_H

#include <glib.h>
#include <stdbool.h>

typedef struct ProgramRequest {
    int dirfd;
    const char *name;
    int flags;                  /* as for execveat */
    char *const *argv;
    const char *sysroot;        /* tried first for absolute paths, or NULL */
    bool name_is_hosts;         /* so only its loader is looked for there */
} ProgramRequest;

typedef struct Program {
    int fd;                     /* the guest ELF file, or -1 for other kinds */
    char *path;                 /* of that file */
    char *execfn;               /* what the kernel would give as AT_EXECFN */
    GPtrArray *argv;            /* after any "#!" lines; no final NULL */
    bool is_compat;             /* a 32-bit guest program; @fd is -1 */
    bool privileged;            /* running it changes credentials */
} Program;

#define PROGRAM_INIT { .fd = -1 }

/* Returns 0, or the negative errno with which execveat would fail. */
int program_resolve(const ProgramRequest *request, Program *program);
void program_clear(Program *program);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Program, program_clear)

/* Whether that includes what security modules, such as Landlock, would say. */
bool program_can_ask_kernel(void);

/* Tells whether the file is neither an ELF file nor a "#!" script. */
bool program_is_text(const ProgramRequest *request);

/* Tells whether @fd starts like a guest executable. */
bool program_is_guest(int fd);

/* What binfmt_misc looks for: that, with bytes 12 to 15 zero. */
/* The magic is a format, for the two bytes of the ELF machine. */
#define BINFMT_MAGIC "\\x7fELF\\x02\\x01\\x01\\x00\\x00\\x00\\x00\\x00" \
                     "\\x00\\x00\\x00\\x00\\x02\\x00\\x%02x\\x%02x"
#define BINFMT_MASK  "\\xff\\xff\\xff\\xff\\xff\\xff\\xff\\xfc\\x00\\x00" \
                     "\\x00\\x00\\xff\\xff\\xff\\xff\\xfe\\xff\\xff\\xff"
bool program_matches_binfmt(int fd);

/* Returns the file that @name means: the one in @sysroot, if that has it. */
char *program_host_path(const char *sysroot, const char *name);
char *program_request_path(const ProgramRequest *request);

#endif
