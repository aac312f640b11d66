/*
 * The first instructions of a function, which hooks move or step over
 *
 * Free of QEMU's headers.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_X86_64_PROLOGUE_H
#define LINUX_USER_X86_64_PROLOGUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define X86_INSN_MAX 15
#define X86_TRAMPOLINE_MAX 96

typedef struct X86Code {
    const uint8_t *bytes;
    size_t size;
    uint64_t address;
} X86Code;

/* Instructions whose effect can be undone. */
typedef struct X86Prologue {
    unsigned length;
    unsigned stack;             /* the bytes that they take */
    unsigned pushed[16];        /* how far down each register went, or 0 */
} X86Prologue;

/* Reads as many as there are in @code. */
X86Prologue x86_read_prologue(X86Code code);

typedef enum X86Copy {
    X86_COPY_NONE,
    X86_COPY_CONTINUES,         /* it goes on in the original, or its callee */
    X86_COPY_WHOLE,
} X86Copy;

/* Whether @code begins as @function does, allowing for relocation. */
X86Copy x86_compare_copy(X86Code code, X86Code function);

#endif
