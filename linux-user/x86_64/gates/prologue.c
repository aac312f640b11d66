/*
 * The first instructions of a function, which hooks move or step over
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <glib.h>
#include <string.h>
#include "linux-user/guest/code.h"

#define ENDBR64 "\xf3\x0f\x1e\xfa"
#define RSP 4
#define SCRATCH_REGISTERS (1 << 0 | 1 << 10 | 1 << 11)

typedef struct Branch {
    enum { NOT_A_BRANCH, JUMP, CALL, CONDITIONAL } kind;
    unsigned condition;
    uint64_t target;
} Branch;

static bool skip(GuestCode *code, size_t count)
{
    if (code->size < count) {
        return false;
    }
    *code = (GuestCode) {
        code->bytes + count, code->size - count, code->address + count
    };
    return true;
}

/* Steps past @opcode, and an operand of @size bytes that it sign-extends. */
static bool take_bytes(GuestCode *code, const char *opcode, size_t length,
                       size_t size, int64_t *operand)
{
    const uint8_t *bytes = code->bytes;
    uint64_t value = 0;

    if (code->size < length + size || memcmp(bytes, opcode, length)) {
        return false;
    }
    if (size) {
        memcpy(&value, bytes + length, size);
        *operand = (int64_t)(value << (64 - 8 * size)) >> (64 - 8 * size);
    }
    return skip(code, length + size);
}

#define take(code, opcode, size, operand) \
    take_bytes(code, opcode, sizeof(opcode) - 1, size, operand)

/* The ways in which hooking libraries reach any address. */
static bool take_far_jump(GuestCode *code, int64_t *target)
{
    static const struct {
        const char *load, *jump;
    } through_register[] = {
        { "\x48\xb8", "\xff\xe0" },                     /* %rax */
        { "\x48\xb8", "\x50\xc3" },                     /* push it, ret */
        { "\x49\xba", "\x41\xff\xe2" },                 /* %r10 */
        { "\x49\xbb", "\x41\xff\xe3" },                 /* %r11 */
    };
    GuestCode at = *code;
    int64_t high;

    if (take(code, "\xff\x25\0\0\0\0", 8, target)) {    /* jmp *0(%rip) */
        return true;
    }
    if (take(&at, "\x68", 4, target) &&                 /* push, movl, ret */
        take(&at, "\xc7\x44\x24\x04", 4, &high) && take(&at, "\xc3", 0, NULL)) {
        *target = (uint32_t)*target | (uint64_t)high << 32;
        *code = at;
        return true;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(through_register); i++) {
        const char *jump = through_register[i].jump;

        at = *code;
        if (take_bytes(&at, through_register[i].load, 2, 8, target) &&
            take_bytes(&at, jump, strlen(jump), 0, NULL)) {
            *code = at;
            return true;
        }
    }
    return false;
}

static Branch take_conditional(GuestCode *code)
{
    int64_t offset, target;

    for (unsigned condition = 0; condition < 16; condition++) {
        const char near[] = { 0x0f, 0x80 + condition };
        const char brief[] = { 0x70 + condition };

        if (take_bytes(code, near, sizeof(near), 4, &offset) ||
            take_bytes(code, brief, sizeof(brief), 1, &offset)) {
            GuestCode after = *code;

            /* A far branch is the opposite one, around a jump. */
            if (take_far_jump(&after, &target) &&
                after.address == code->address + offset) {
                *code = after;
                return (Branch) { CONDITIONAL, condition ^ 1, target };
            }
            return (Branch) { CONDITIONAL, condition, code->address + offset };
        }
    }
    return (Branch) { NOT_A_BRANCH };
}

static Branch take_branch(GuestCode *code)
{
    int64_t operand;

    if (take(code, "\xe9", 4, &operand) || take(code, "\xeb", 1, &operand)) {
        return (Branch) { JUMP, 0, code->address + operand };
    }
    if (take(code, "\xe8", 4, &operand)) {
        return (Branch) { CALL, 0, code->address + operand };
    }
    if (take_far_jump(code, &operand)) {
        return (Branch) { JUMP, 0, operand };
    }
    /* call *2(%rip), and a jump over the address */
    if (take(code, "\xff\x15\x02\0\0\0\xeb\x08", 8, &operand)) {
        return (Branch) { CALL, 0, operand };
    }
    return take_conditional(code);
}

/* Steps both past a displacement, if it leads each to the same address. */
static bool take_same_address(GuestCode *a, GuestCode *b)
{
    GuestCode after_a = *a, after_b = *b;
    int64_t from_a, from_b;

    return take(&after_a, "", 4, &from_a) && take(&after_b, "", 4, &from_b) &&
           a->address + from_a == b->address + from_b &&
           skip(a, 4) && skip(b, 4);
}

/* Instructions need no decoding: the bytes that differ must mean the same. */
GuestCopy guest_compare_copy(GuestCode code, GuestCode function)
{
    bool has_begun = false;

    take(&code, ENDBR64, 0, NULL);
    take(&function, ENDBR64, 0, NULL);
    for (; code.size && function.size; has_begun = true) {
        GuestCode after_copy = code, after_original = function;
        Branch copy = take_branch(&after_copy);
        Branch original = take_branch(&after_original);

        if (has_begun && copy.kind == JUMP && copy.target == function.address) {
            return GUEST_COPY_CONTINUES;
        }
        if (copy.kind && !memcmp(&copy, &original, sizeof(copy))) {
            if (copy.kind == JUMP) {
                return GUEST_COPY_CONTINUES;
            }
            code = after_copy;
            function = after_original;
        } else if (!take_same_address(&code, &function)) {
            if (*code.bytes != *function.bytes) {
                return GUEST_COPY_NONE;
            }
            skip(&code, 1);
            skip(&function, 1);
        }
    }
    return has_begun && !function.size ? GUEST_COPY_WHOLE : GUEST_COPY_NONE;
}

/* A push, or a test or move between registers that loses no argument. */
static bool take_register_insn(GuestCode *code, GuestPrologue *prologue)
{
    const uint8_t *insn = code->bytes;
    unsigned rex = code->size && (*insn & 0xf0) == 0x40 ? *insn++ : 0;
    unsigned length = !!rex + 1, reg = (rex & 1) << 3;

    if (code->size >= length && (*insn & 0xf8) == 0x50) {
        reg |= *insn & 7;
        prologue->stack += 8;
        if (reg != RSP && !prologue->pushed[reg]) {
            prologue->pushed[reg] = prologue->stack;
        }
        return skip(code, length);
    }
    if (code->size <= length || insn[1] < 0xc0) {
        return false;
    }
    reg |= insn[1] & 7;
    return (*insn == 0x85 ||
            (*insn == 0x89 &&
             (prologue->pushed[reg] || (SCRATCH_REGISTERS >> reg & 1)))) &&
           skip(code, length + 1);
}

GuestPrologue guest_read_prologue(GuestCode code)
{
    GuestPrologue prologue = { 0 };
    uint64_t start = code.address;
    int64_t size;

    for (;; prologue.length = code.address - start) {
        if (take(&code, "\x48\x83\xec", 1, &size) ||    /* sub $n, %rsp */
            take(&code, "\x48\x81\xec", 4, &size)) {
            prologue.stack += size;
        } else if (!take(&code, ENDBR64, 0, NULL) &&
                   !take(&code, "\x90", 0, NULL) &&
                   !take_register_insn(&code, &prologue) &&
                   !take_conditional(&code).kind) {
            return prologue;
        }
    }
}
