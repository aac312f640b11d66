/*
 * What one emulated process tells others about its guest
 *
 * Each maps a page of its program at an offset that no file has. That line of
 * /proc/PID/maps names the program, under the access rules of /proc/PID/exe,
 * and the offset holds the address of the record.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_TASK_RECORD_H
#define LINUX_USER_TASK_RECORD_H

#include <sys/resource.h>

#define RECORD_CHANGES 32
#define RECORD_LENDERS 64

typedef struct MemoryLimit {
    struct rlimit value;
    bool is_set;                /* else the host's holds */
} MemoryLimit;

enum { LIMIT_AS, LIMIT_DATA, LIMIT_STACK, LIMIT_COUNT };

typedef struct GuestRange {
    uint64_t start, end;
} GuestRange;

typedef struct ProcessRecord {
    uint64_t size;              /* tells another release's apart */
    uint64_t guest_base;

    /* Host addresses. */
    GuestRange code, data, arguments, environment, auxv;
    uint64_t stack;

    MemoryLimit limits[LIMIT_COUNT];

    /* As of the latest filter that any thread got. */
    int seccomp_mode, seccomp_count;

    /* Threads of the emulator's own, which no tracer may stop. */
    pid_t lenders[RECORD_LENDERS];

    /* A ring of what tracers have written to, and the span of it all. */
    GuestRange changes[RECORD_CHANGES], all_changes;
    uint64_t change_count;

    int machine;                /* the guest's, as in ELF */
} QEMU_ALIGNED(64) ProcessRecord;

extern ProcessRecord own_record;

/* The mapping of a process's program. */
typedef struct ProgramMark {
    GuestRange range;
    uint64_t record;
    char path[PATH_MAX];
} ProgramMark;

void record_mark_program(int fd);

/* Until the guest can run, others cannot open the record. */
void record_set_ready(void);

/* @directory is a process's in /proc. These fail unless it is emulated. */
bool record_find_mark(int directory, ProgramMark *mark);
bool record_find_own_mark(int directory, ProgramMark *mark);

/* Another process's record, and the way to its memory. */
typedef struct RemoteRecord {
    ProcessRecord copy;
    uint64_t address;
    int memory;
} RemoteRecord;

#define REMOTE_RECORD_CLOSED { .memory = -1 }

bool record_open_at(int directory, RemoteRecord *remote);
bool record_open(pid_t pid, RemoteRecord *remote);
void record_close(RemoteRecord *remote);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RemoteRecord, record_close)

/* Writes @size bytes back, from @field of the copy. */
bool record_store(const RemoteRecord *remote, const void *field, size_t size);

/* Returns the rest of @fd, which it closes, or NULL if that is -1. */
GString *record_read_file(int fd);

#endif
