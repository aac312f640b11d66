/*
 * What a guest inherits from before its exec, and shows of itself
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_START_GUEST_START_H
#define LINUX_USER_START_GUEST_START_H

/* Once the first thread has its TaskState, before anything is loaded. */
void guest_start_inherit(char **argv, char **envp);

/* Just before its first instruction. */
void guest_start_run(CPUArchState *env);

#endif
