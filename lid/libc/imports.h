/*
 * What native libraries get in place of the host C library's functions
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_LIBC_IMPORTS_H
#define LID_LIBC_IMPORTS_H

#include <signal.h>
#include "lid/emulator.h"

typedef enum LidImportKind {
    LID_IMPORT_WRAP,            /* @wrapper runs, and calls the guest's */
    LID_IMPORT_EMULATE,         /* @wrapper does what the guest's would */
    LID_IMPORT_GUEST,           /* the guest's function runs */
    LID_IMPORT_OWNER,           /* that of whichever side made argument @arg */
    LID_IMPORT_STREAM,          /* the same, for a FILE */
    LID_IMPORT_PATH,            /* the host's, with -L applied to @arg */
    LID_IMPORT_HOST,            /* the host's, once its outputs are writable */
} LidImportKind;

/*
 * Forwarded functions may take integers, pointers and structs by pointer whose
 * layout is the same on both sides. Outside a full call the host's own runs.
 */
typedef struct LidImport {
    const char *name;
    LidImportKind kind;
    unsigned arg;
    void *wrapper;
    bool is_variadic;           /* so it may take more than six arguments */
} LidImport;

#define LID_WRAP(name, wrapper) { name, LID_IMPORT_WRAP, 0, (void *)wrapper }
#define LID_EMULATE(name, wrapper) \
    { name, LID_IMPORT_EMULATE, 0, (void *)wrapper }
#define LID_FORWARD(name)       { name, LID_IMPORT_GUEST }
#define LID_OWNER(name, arg)    { name, LID_IMPORT_OWNER, arg }
#define LID_STREAM(name, arg)   { name, LID_IMPORT_STREAM, arg }
#define LID_PATH(name, arg)     { name, LID_IMPORT_PATH, arg }
#define LID_VARIADIC(name, kind) { name, kind, .is_variadic = true }

/* Each ends with an entry that has no name. */
extern const LidImport lid_heap_imports[], lid_process_imports[],
                       lid_stdio_imports[], lid_thread_imports[];
/* These serve only the libraries and guests that need them. */
extern const LidImport lid_own_thread_imports[], lid_guest_heap_imports[],
                       lid_cancellable_imports[];

/* Returns the stream to use on this side, and whether it is the guest's. */
bool lid_stream_for_call(uint64_t *stream);

char **lid_guest_environment(void);

/* glibc has no header for this. */
void __cxa_finalize(void *dso);

/* Blocks all but the signals for faults, which must stay open. */
void lid_block_guest_signals(sigset_t *old);

#endif
