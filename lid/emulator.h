/*
 * All that the runtime asks of the emulator
 *
 * Guest addresses are host addresses.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_EMULATOR_H
#define LID_EMULATOR_H

#include "lid/abi/abi.h"

typedef struct LidFunction LidFunction;

typedef struct LidEmulator {
    const LidAbi *guest_abi;
    size_t page_size;           /* the host's */
    uintptr_t guest_address_end;
    bool counting;
    char **initial_environment;

    /* One recursive lock guards the runtime's tables. It survives fork. */
    void (*lock)(void);
    void (*unlock)(void);

    /* Quick, and needs no lock. @address must be in use, as by a heap. */
    bool (*owns)(const void *address);
    bool (*is_code)(uintptr_t address);
    /* This one also covers the host's memory. */
    bool (*is_readable)(uintptr_t address, size_t size);
    /* The kernel is about to write to this memory of the guest's. */
    void (*allow_writes)(uintptr_t address, size_t size);

    /* The function that a call of @address would reach through a gate. */
    LidFunction *(*gated_function)(uintptr_t address);
    /* Host code that the guest may have called has gone. */
    void (*forget_code)(uintptr_t start, uintptr_t end);
    const char *(*translate_path)(const char *path);

    void (*log)(const char *message);   /* NULL unless asked for */
    void (*fatal)(const char *message); /* does not return */
} LidEmulator;

extern LidEmulator lid_emulator;

void lid_log(const char *format, ...) G_GNUC_PRINTF(1, 2);
G_NORETURN void lid_fatal(const char *format, ...) G_GNUC_PRINTF(1, 2);

static inline void lid_unlock_guard(int *unused)
{
    lid_emulator.unlock();
}

/* Holds the lock until the end of the block. */
#define LID_LOCK_GUARD()                                                    \
    int lid_guard __attribute__((cleanup(lid_unlock_guard), unused)) =      \
        (lid_emulator.lock(), 0)

#endif
