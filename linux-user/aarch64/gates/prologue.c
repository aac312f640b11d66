/*
 * The first instructions of a function, which hooks move or step over
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>

#include "linux-user/aarch64/words.h"
#include "linux-user/guest/code.h"

#define SP 31
#define SCRATCH_REGISTERS 0x3fe00       /* x9 to x17 */

/* What an instruction, or the few that stand for it elsewhere, would do. */
typedef struct Effect {
    enum { PLAIN, JUMP, CALL, CONDITIONAL, SET, LOAD } kind;
    uint32_t word;              /* without any address */
    uint64_t target;
} Effect;

static bool peek(GuestCode code, int64_t at, void *value, size_t size)
{
    if (at < 0 || at + size > code.size) {
        return false;
    }
    memcpy(value, code.bytes + at, size);
    return true;
}

/* Past the end there is only UDF. */
static uint32_t word_at(GuestCode code, int64_t at)
{
    uint32_t word;

    return peek(code, at, &word, sizeof(word)) ? word : 0;
}

static void skip(GuestCode *code, size_t count)
{
    count = count < code->size ? count : code->size;
    *code = (GuestCode) {
        code->bytes + count, code->size - count, code->address + count
    };
}

static bool is_jump(uint32_t word)
{
    return word >> 26 == 5;
}

/* The width of the offset of B.cond, CBZ, TBZ or their opposites, or 0. */
static unsigned conditional_width(uint32_t word)
{
    return word >> 24 == 0x54 || (word & 0x7e000000) == 0x34000000 ? 19 :
           (word & 0x7e000000) == 0x36000000 ? 14 : 0;
}

/* The ways in which hooking libraries put an address in a register. */
static bool take_address(GuestCode *code, bool from_pool, Effect *set)
{
    uint32_t word = word_at(*code, 0), reg = field(word, 0, 5);

    *set = (Effect) { SET, reg };
    if (is_adr_or_adrp(word)) {
        set->target = adr_result(word, code->address);
        skip(code, 4);
        return true;
    }
    if (from_pool && word >> 24 == 0x58 &&
        peek(*code, 4 * signed_field(word, 5, 19), &set->target, 8)) {
        /* A branch may step over the number. */
        skip(code, field(word, 5, 19) == 2 &&
                   word_at(*code, 4) == 0x14000003 ? 16 : 4);
        return true;
    }
    if (!from_pool || word >> 23 != 0x1a5) {                /* movz */
        return false;
    }
    do {
        set->target |= (uint64_t)field(word, 5, 16) << 16 * field(word, 21, 2);
        skip(code, 4);
        word = word_at(*code, 0);
    } while ((word & 0xff80001f) == (0xf2800000 | reg));    /* movk */
    return true;
}

static bool take_far_branch(GuestCode *code, Effect *branch)
{
    bool has_number = word_at(*code, 0) >> 5 == 0x58000040 >> 5;
    GuestCode at = *code;
    uint32_t word;
    Effect set;

    if (!take_address(&at, true, &set) ||
        !(SCRATCH_REGISTERS >> set.word & 1)) {
        return false;
    }
    word = word_at(at, 0);
    if ((word & 0xffc003ff) == (0x91000000 | set.word << 5 | set.word)) {
        set.target += field(word, 10, 12);
        skip(&at, 4);
        word = word_at(at, 0);
    }
    if ((word & 0xff9fffff) != (0xd61f0000 | set.word << 5)) {
        return false;
    }
    *branch = (Effect) { field(word, 21, 1) ? CALL : JUMP, 0, set.target };
    skip(&at, has_number && at.address == code->address + 4 ? 12 : 4);
    *code = at;
    return true;
}

static bool take_branch(GuestCode *code, Effect *branch)
{
    uint32_t word = word_at(*code, 0);

    if (!is_jump(word & INT32_MAX)) {
        return take_far_branch(code, branch);
    }
    *branch = (Effect) {
        is_jump(word) ? JUMP : CALL, 0,
        code->address + 4 * signed_field(word, 0, 26)
    };
    skip(code, 4);
    return true;
}

static Effect take_conditional(GuestCode *code, unsigned width)
{
    uint32_t word = word_at(*code, 0);
    uint32_t opposite = word >> 24 == 0x54 ? 1 : 1 << 24;
    Effect test = {
        CONDITIONAL, word & ~(((1u << width) - 1) << 5),
        code->address + 4 * signed_field(word, 5, width)
    };
    GuestCode after;
    Effect first, second;

    skip(code, 4);
    after = *code;
    if (!take_branch(&after, &first) || first.kind != JUMP ||
        after.address != test.target) {
        return test;
    }
    /* A far one goes to a jump that is otherwise passed, or is the opposite. */
    *code = after;
    if (take_branch(&after, &second) && second.kind == JUMP &&
        after.address == first.target) {
        *code = after;
        return (Effect) { CONDITIONAL, test.word, second.target };
    }
    return (Effect) { CONDITIONAL, test.word ^ opposite, first.target };
}

static Effect take_effect(GuestCode *code, bool from_pool)
{
    uint32_t word = word_at(*code, 0);
    Effect effect;

    if (conditional_width(word)) {
        return take_conditional(code, conditional_width(word));
    }
    if (take_branch(code, &effect) || take_address(code, from_pool, &effect)) {
        return effect;
    }
    effect = (Effect) { PLAIN, word };
    if ((word & 0x3b000000) == 0x18000000) {
        effect = (Effect) {
            LOAD, word & 0xff00001f,
            code->address + 4 * signed_field(word, 5, 19)
        };
    }
    skip(code, 4);
    return effect;
}

static void skip_padding(GuestCode *code)
{
    while (is_bti(word_at(*code, 0)) || word_at(*code, 0) == 0xd503201f) {
        skip(code, 4);
    }
}

GuestCopy guest_compare_copy(GuestCode code, GuestCode function)
{
    uint64_t start = function.address;
    bool has_begun = false;

    for (;; has_begun = true) {
        uint64_t resumption = function.address;
        Effect copy, original;

        skip_padding(&code);
        skip_padding(&function);
        if (code.size < 4 || function.size < 4) {
            return has_begun && function.size < 4 ? GUEST_COPY_WHOLE :
                                                    GUEST_COPY_NONE;
        }
        copy = take_effect(&code, is_adr_or_adrp(word_at(function, 0)));
        if (copy.kind == JUMP && copy.target > start &&
            copy.target >= resumption && copy.target <= function.address) {
            return GUEST_COPY_CONTINUES;
        }
        original = take_effect(&function, false);
        if (memcmp(&copy, &original, sizeof(copy))) {
            return GUEST_COPY_NONE;
        }
        if (copy.kind == JUMP) {
            return GUEST_COPY_CONTINUES;
        }
    }
}

static void note_save(GuestPrologue *prologue, unsigned reg, int64_t offset)
{
    if (reg != SP && !prologue->pushed[reg] && offset < prologue->stack) {
        prologue->pushed[reg] = prologue->stack - offset;
    }
}

/* A store to the stack, which may move its pointer first. */
static bool read_save(uint32_t word, GuestPrologue *prologue)
{
    bool is_pair = (word & 0xff400000) == 0xa9000000;
    bool is_float_pair = (word & 0xff400000) == 0x6d000000;
    bool moves = is_pair || is_float_pair ? field(word, 23, 1) :
                 (word & 0xffe00c00) == 0xf8000c00;
    int64_t offset = is_pair || is_float_pair ? 8 * signed_field(word, 15, 7) :
                     moves ? signed_field(word, 12, 9) :
                     8 * field(word, 10, 12);

    if (field(word, 5, 5) != SP ||
        !(is_pair || is_float_pair || moves || word >> 22 == 0x3e4)) {
        return false;
    }
    if (moves) {
        prologue->stack -= offset;
        offset = 0;
    }
    if (!is_float_pair) {
        note_save(prologue, field(word, 0, 5), offset);
    }
    if (is_pair) {
        note_save(prologue, field(word, 10, 5), offset + 8);
    }
    return true;
}

/* Arithmetic that only sets the flags, or a register that is no loss. */
static bool is_harmless(uint32_t word, const GuestPrologue *prologue)
{
    unsigned reg = field(word, 0, 5);

    if ((word & 0x1f800000) != 0x11000000 && !is_adr_or_adrp(word) &&
        (word & 0x1e000000) != 0x0a000000) {
        return false;
    }
    return reg == SP ? !is_adr_or_adrp(word) && field(word, 29, 2) == 3 :
           prologue->pushed[reg] || (SCRATCH_REGISTERS >> reg & 1);
}

GuestPrologue guest_read_prologue(GuestCode code)
{
    GuestPrologue prologue = { 0 };

    for (;; prologue.length += 4) {
        uint32_t word = word_at(code, prologue.length);

        if ((word & 0xff8003ff) == 0xd10003ff) {            /* sub sp, sp, #n */
            prologue.stack += field(word, 10, 12) << 12 * field(word, 22, 1);
        } else if (!is_hint(word) && !conditional_width(word) &&
                   !read_save(word, &prologue) &&
                   !is_harmless(word, &prologue)) {
            return prologue;
        }
    }
}
