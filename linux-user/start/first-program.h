/*
 * Finding and opening the program that the emulator is to run
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_START_FIRST_PROGRAM_H
#define LINUX_USER_START_FIRST_PROGRAM_H

/* The name by which it was executed, if that is not exec_path. */
extern const char *first_program_name;

/* It is a 32-bit program, or a script for one. */
extern bool first_program_is_compat;

/* The handlers of -execfd and -execfn. */
void first_program_set_fd(const char *arg);
void first_program_set_name(const char *arg);

/* For a script, this changes exec_path and the arguments. */
int first_program_open(const char *sysroot, int *argc, char ***argv,
                       int *optind);

/* Fills in real_exec_path. */
bool first_program_find_real_path(int fd);

/* Whether binfmt_misc has put the original argv[0] after the file name. */
bool first_program_has_original_argv0(void);

#endif
