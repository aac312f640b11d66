/*
 * Where QEMU's new threads get what else Linux gives them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_CLONE_THREAD_H
#define LINUX_USER_CLONE_THREAD_H

/* In the creator, before the thread exists. */
void thread_inherit(TaskState *child, const TaskState *parent);

/* In the thread, before its first instruction. */
void thread_start(CPUArchState *env);

/* Returns when the thread has called thread_end(). */
void thread_run(CPUArchState *env);
G_NORETURN void thread_end(void);

#endif
