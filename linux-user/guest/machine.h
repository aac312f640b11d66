/*
 * The guest's interface: what its files and programs look like
 *
 * Free of QEMU's headers, because qemu-lid uses it too.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_GUEST_MACHINE_H
#define LINUX_USER_GUEST_MACHINE_H

#include "lid/abi/abi.h"
#include "lid/judge/judge.h"
#include "linux-user/guest/list.h"

typedef struct GuestMachine {
    const char *name;           /* in messages */
    const LidAbi *abi;          /* with the ELF machine and its relocations */
    int address_bits;
    const char *loader;         /* glibc's; it knows the library directories */
    const char *library_path;   /* the usual ones, with colons */
    const char *stock_name;     /* of QEMU's emulator, and of ours when built */
    const char *installed_name; /* which leaves that to the distribution */
    const char *default_cpu;    /* or NULL for QEMU's */
    int compat_machine;         /* of its 32-bit programs, or 0 */
    const char *compat_name;    /* of the emulator for those */

    LidEvaluate *evaluate;

    /* Returns the GOT slot that a PLT entry jumps through, or else 0. */
    uint64_t (*plt_slot)(const uint8_t *code, uint64_t address);
    size_t plt_entry_size;      /* the most that it reads */
} GuestMachine;

#define GUEST_DECLARE(name, key_prefix) \
    extern const GuestMachine guest_##name;
GUEST_LIST(GUEST_DECLARE)

/* The emulator's own. qemu-lid chooses one for each command. */
extern const GuestMachine *guest_machine;

#endif
