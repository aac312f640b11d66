/*
 * The guest's interface: the start of a function, which hooks move or skip
 *
 * Free of QEMU's headers.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_GUEST_CODE_H
#define LINUX_USER_GUEST_CODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* These hold for every guest. */
#define GUEST_INSN_MAX 15
#define GUEST_TRAMPOLINE_MAX 96

typedef struct GuestCode {
    const uint8_t *bytes;
    size_t size;
    uint64_t address;
} GuestCode;

/* Instructions whose effect can be undone. */
typedef struct GuestPrologue {
    unsigned length;
    unsigned stack;             /* the bytes that they take */
    unsigned pushed[32];        /* how far down each register went, or 0 */
} GuestPrologue;

/* Reads as many as there are in @code. */
GuestPrologue guest_read_prologue(GuestCode code);

typedef enum GuestCopy {
    GUEST_COPY_NONE,
    GUEST_COPY_CONTINUES,       /* it goes on in the original, or its callee */
    GUEST_COPY_WHOLE,
} GuestCopy;

/* Whether @code begins as @function does, allowing for relocation. */
GuestCopy guest_compare_copy(GuestCode code, GuestCode function);

/* The file that is searched for references. */
typedef struct GuestSearch {
    void (*note)(uint64_t address, void *opaque);
    /* Returns the bytes from @address on, which may be none. */
    GuestCode (*read)(uint64_t address, void *opaque);
    void *opaque;
} GuestSearch;

/* Notes the addresses that @code seems to take. Some may be wrong. */
void guest_find_references(GuestCode code, const GuestSearch *search);

extern const unsigned guest_insn_alignment;

#endif
