/*
 * Calling conventions
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_ABI_ABI_H
#define LID_ABI_ABI_H

#include "lid/format/compiled.h"
#include "lid/abi/regs.h"

/* Where one value is. On the stack it lies whole, from its first piece. */
typedef struct LidLocation {
    LidPlace pieces[4];
    uint8_t piece_size;
    bool by_reference;          /* the piece points to a copy */
} LidLocation;

/* How many argument registers and stack slots are taken. */
typedef struct LidCursor {
    unsigned gprs, fprs, slots;
} LidCursor;

typedef struct LidLayout {
    LidLocation result;
    LidLocation *params;
    LidCursor end;              /* where variadic arguments start */
} LidLayout;

/* The arguments that a va_list has left. */
typedef struct LidVarargs {
    uint64_t gpr[LID_MAX_GPRS], fpr[LID_FPRS];
    unsigned gprs, fprs;
    uint64_t *stack;
} LidVarargs;

/* Room for a va_list, followed by the registers that it refers to. */
typedef struct LidVaList {
    uint64_t words[4 + LID_MAX_GPRS + 2 * LID_FPRS];
} __attribute__((aligned(16))) LidVaList;

/* How far above the stack pointer is_va_list() looks. */
#define LID_NEAR_STACK 65536

typedef struct LidAbi {
    const char *name;           /* as uname says */
    uint16_t machine;
    /* The relocations that store a symbol's address. */
    uint32_t jump_slot, global_data, absolute;
    uint32_t relative;
    bool always_fuses;          /* every CPU has FMA */
    uint32_t emulated_symbols;  /* flags of those that such a guest runs */
    unsigned gprs;
    unsigned result_pointer;    /* its index in LidRegs.gpr */
    void (*lay_out)(const LidFile *file, const LidStub *stub,
                    LidLayout *layout);
    void (*read_va_list)(const void *list, LidVarargs *args);
    /* For a guest: is this surely one, of a caller whose stack is at @sp? */
    bool (*is_va_list)(const void *list, const void *sp);
    /* @args may hold no more integer registers than this ABI has. */
    void (*write_va_list)(LidVaList *list, const LidVarargs *args);
} LidAbi;

extern const LidAbi lid_abi_x86_64, lid_abi_aarch64;

/* Takes an EM_* number, and returns NULL for an unknown one. */
const LidAbi *lid_abi_of(uint16_t machine);

#endif
