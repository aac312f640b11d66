/*
 * What Linux keeps for each thread, beyond QEMU's TaskState
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_TASK_TASK_H
#define LINUX_USER_TASK_TASK_H

/* A thread's side of ptrace. Its signal handler writes the first two. */
typedef struct Tracee {
    bool is_traced;
    unsigned requests;          /* a bit for each TraceMark */
    unsigned options;
    int mode;                   /* the request that resumed it */
    int stage;                  /* of the system call that it has stopped for */
    /* A call that has been rewound, though a handler may yet interrupt it. */
    struct Rewound {
        int result;
        uint64_t pc, next_pc;
    } rewound;
    bool step_is_forced, has_entered_handler;
    bool is_doomed;             /* seccomp kills it, and no tracer has a say */
    uint64_t debug_registers[8], watched[4];
    struct TraceStop *stop;
} Tracee;

typedef struct GuestTask {
    /* These two are the process's. NULL stands for the first process's. */
    struct target_sigaction *signal_actions;
    struct MemoryLimit *limits;

    /* In a child that shares memory: the thread whose place it has taken. */
    struct GuestTask *lender;
    struct Exec *exec;          /* for the lender to free */

    const struct Filter *filter;
    bool needs_no_new_privs;    /* another thread has passed its filter on */
    uint64_t robust_list;

    bool in_call;               /* a system call that may yet be restarted */
    bool call_is_compat;
    /* For a guest whose TaskState has no place for them. */
    int call_number;
    uint64_t first_argument;
    Tracee tracee;

    struct ThreadStart *start;
} GuestTask;

/* The signal actions of the calling thread's process. */
struct target_sigaction *task_signal_actions(void);

/* Whether the emulator's memory, and so its state, is another process's. */
bool task_is_borrower(void);

#endif
