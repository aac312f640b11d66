/*
 * Recognises the files of a process in /proc, however a path leads there
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_PROC_ENTRY_H
#define LINUX_USER_PROC_ENTRY_H

typedef struct ProcEntry {
    int directory;
    bool is_own;                /* of one of this process's threads */
    pid_t tid;                  /* as that /proc counts */
} ProcEntry;

#define PROC_ENTRY_CLOSED { .directory = -1 }

static inline const char *proc_last_name(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}

bool proc_holds(int fd);

/* Opens the directory that holds @path, if that is a process's or thread's. */
bool proc_entry_open(int dirfd, const char *path, ProcEntry *entry);
void proc_entry_close(ProcEntry *entry);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProcEntry, proc_entry_close)

#endif
