/*
 * Working out what a small function of an AArch64 file returns
 *
 * This steps through the integer instructions of which compilers make tables
 * and switches, and gives up at anything else.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "linux-user/aarch64/evaluate.h"
#include "linux-user/aarch64/words.h"
#include "linux-user/guest/query-memory.h"

enum { LR = 30, SP = 31 };
enum { AND, ORR, EOR, ANDS };
enum { LSL, LSR, ASR, ROR };
enum { V = 1, C = 2, Z = 4, N = 8 };

typedef struct Machine {
    QueryMemory memory;
    uint64_t pc, next_pc, regs[32];
    uint64_t vectors[32][2];    /* compilers copy constants through these */
    unsigned flags;
    bool has_failed;

    /* Of the current instruction. */
    uint32_t word;
    unsigned size;
} Machine;

static unsigned bits(Machine *m, unsigned start, unsigned length)
{
    return field(m->word, start, length);
}

/* These take where the register's number is in the instruction. */
static uint64_t get_or_sp(Machine *m, unsigned at)
{
    return cut(m->regs[bits(m, at, 5)], m->size);
}

static uint64_t get(Machine *m, unsigned at)
{
    return bits(m, at, 5) == SP ? 0 : get_or_sp(m, at);
}

static void put_or_sp(Machine *m, unsigned at, uint64_t value)
{
    m->regs[bits(m, at, 5)] = cut(value, m->size);
}

static void put(Machine *m, unsigned at, uint64_t value)
{
    if (bits(m, at, 5) != SP) {
        put_or_sp(m, at, value);
    }
}

static bool is_canary_slot(const LidElf *elf, uint64_t address)
{
    LidElfImport import;
    size_t cursor = 0;

    while (lid_elf_next_import(elf, &cursor, &import)) {
        if (import.slot == address - LID_QUERY_BIAS) {
            return !strcmp(import.name, "__stack_chk_guard");
        }
    }
    return false;
}

static uint64_t load(Machine *m, uint64_t address, unsigned size)
{
    uint64_t value;

    if (query_load(&m->memory, address, size, &value)) {
        return value;
    }
    /* The canary is the loader's. Any word that stays the same will do. */
    m->has_failed |= !is_canary_slot(m->memory.elf, address);
    return QUERY_STACK;
}

static void store(Machine *m, uint64_t address, unsigned size, uint64_t value)
{
    m->has_failed |= !query_store(&m->memory, address, size, value);
}

static bool holds(Machine *m, unsigned condition)
{
    bool is_at_least = !(m->flags & N) == !(m->flags & V);
    bool conditions[] = {
        m->flags & Z, m->flags & C, m->flags & N, m->flags & V,
        (m->flags & (C | Z)) == C, is_at_least, is_at_least && !(m->flags & Z),
    };

    return condition >= 14 || conditions[condition / 2] != (condition & 1);
}

static unsigned sign_and_zero(Machine *m, uint64_t result)
{
    return extend(result, m->size) < 0 ? N : cut(result, m->size) ? 0 : Z;
}

/* Bit 30 makes it a subtraction, and bit 29 sets the flags. */
static uint64_t add(Machine *m, uint64_t a, uint64_t b)
{
    bool subtracts = bits(m, 30, 1);
    uint64_t addend = subtracts ? ~b : b;
    uint64_t result = cut(a + addend + subtracts, m->size);

    if (bits(m, 29, 1)) {
        m->flags = sign_and_zero(m, result) |
                   ((subtracts ? result <= a : result < a) ? C : 0) |
                   (extend(~(a ^ addend) & (a ^ result), m->size) < 0 ? V : 0);
    }
    return result;
}

static void add_with_sp(Machine *m, uint64_t addend)
{
    (bits(m, 29, 1) ? put : put_or_sp)(m, 0, add(m, get_or_sp(m, 5), addend));
}

static uint64_t combine(Machine *m, uint64_t b)
{
    unsigned operation = bits(m, 29, 2);
    uint64_t a = get(m, 5);

    if (operation == ANDS) {
        m->flags = sign_and_zero(m, a & b);
    }
    return operation == ORR ? a | b : operation == EOR ? a ^ b : a & b;
}

static uint64_t ones(unsigned count)
{
    return UINT64_MAX >> (64 - count);
}

static uint64_t rotate(uint64_t value, unsigned count, unsigned width)
{
    return (value >> count | value << (-count & (width - 1))) & ones(width);
}

static uint64_t shift(Machine *m, uint64_t value, unsigned kind, unsigned count)
{
    count &= 8 * m->size - 1;
    return kind == LSL ? value << count : kind == LSR ? value >> count :
           kind == ASR ? (uint64_t)(extend(value, m->size) >> count) :
           rotate(value, count, 8 * m->size);
}

static uint64_t shifted_operand(Machine *m)
{
    return shift(m, get(m, 16), bits(m, 22, 2), bits(m, 10, 6));
}

static uint64_t extended_operand(Machine *m)
{
    unsigned size = 1 << bits(m, 13, 2);

    return bits(m, 15, 1) ? (uint64_t)extend(get(m, 16), size) :
                            cut(get(m, 16), size);
}

/* A rotated run of ones, repeated. */
static uint64_t logical_immediate(Machine *m)
{
    unsigned code = bits(m, 22, 1) << 6 | (bits(m, 10, 6) ^ 63);
    unsigned width = 1 << (31 - __builtin_clz(code | 1));

    m->has_failed |= code < 2;
    return rotate(ones(bits(m, 10, 6) % width + 1), bits(m, 16, 6) % width,
                  width) * (UINT64_MAX / ones(width));
}

static void move_wide(Machine *m)
{
    unsigned at = 16 * bits(m, 21, 2), kind = bits(m, 29, 2);
    uint64_t value = (uint64_t)bits(m, 5, 16) << at;

    put(m, 0, kind == 0 ? ~value : kind == 2 ? value :
              (get(m, 0) & ~(ones(16) << at)) | value);
}

static void move_bit_field(Machine *m)
{
    unsigned width = 8 * m->size, kind = bits(m, 29, 2);
    unsigned first = bits(m, 16, 6) % width, last = bits(m, 10, 6) % width;
    unsigned from = last >= first ? first : 0, length = last - from + 1;
    unsigned to = last >= first ? 0 : width - first;
    uint64_t value = get(m, 5) >> from & ones(length);

    if (kind == 0 && value >> (length - 1)) {
        value |= ~ones(length);
    }
    put(m, 0, value << to |
              (kind == 1 ? get(m, 0) & ~(ones(length) << to) : 0));
}

static void step_immediate(Machine *m)
{
    switch (bits(m, 23, 3)) {
    case 0: case 1:
        m->size = 8;
        put(m, 0, adr_result(m->word, m->pc));
        break;
    case 2:
        add_with_sp(m, bits(m, 10, 12) << 12 * bits(m, 22, 1));
        break;
    case 4:
        (bits(m, 29, 2) == ANDS ? put : put_or_sp)(
            m, 0, combine(m, logical_immediate(m)));
        break;
    case 5:
        move_wide(m);
        break;
    case 6:
        move_bit_field(m);
        break;
    default:
        m->has_failed = true;
    }
}

static void step_registers(Machine *m)
{
    uint32_t word = m->word;
    uint64_t value;

    if ((word & 0x1f000000) == 0x0a000000) {
        value = shifted_operand(m);
        put(m, 0, combine(m, bits(m, 21, 1) ? ~value : value));
    } else if ((word & 0x1f200000) == 0x0b000000) {
        put(m, 0, add(m, get(m, 5), shifted_operand(m)));
    } else if ((word & 0x1fe00000) == 0x0b200000) {
        add_with_sp(m, extended_operand(m) << bits(m, 10, 3));
    } else if ((word & 0x3fe00410) == 0x3a400000) {         /* ccmp, ccmn */
        if (holds(m, bits(m, 12, 4))) {
            add(m, get(m, 5), bits(m, 11, 1) ? bits(m, 16, 5) : get(m, 16));
        } else {
            m->flags = bits(m, 0, 4);
        }
    } else if ((word & 0x3fe00800) == 0x1a800000) {         /* csel and kin */
        value = bits(m, 30, 1) ? ~get(m, 16) : get(m, 16);
        put(m, 0, holds(m, bits(m, 12, 4)) ? get(m, 5) :
                  value + bits(m, 10, 1));
    } else if ((word & 0x7fe0f000) == 0x1ac02000) {
        put(m, 0, shift(m, get(m, 5), bits(m, 10, 2), get(m, 16)));
    } else if ((word & 0x7fe00000) == 0x1b000000) {         /* madd, msub */
        value = get(m, 5) * get(m, 16);
        put(m, 0, get(m, 10) + (bits(m, 15, 1) ? -value : value));
    } else if ((word & 0xff608000) == 0x9b200000) {         /* smaddl, umaddl */
        value = bits(m, 23, 1) ? cut(get(m, 5), 4) * cut(get(m, 16), 4) :
                (uint64_t)(extend(get(m, 5), 4) * extend(get(m, 16), 4));
        put(m, 0, get(m, 10) + value);
    } else {
        m->has_failed = true;
    }
}

static void jump_if(Machine *m, bool is_taken, unsigned start, unsigned length)
{
    if (is_taken) {
        m->next_pc = m->pc + 4 * signed_field(m->word, start, length);
    }
}

static void step_branch(Machine *m)
{
    uint32_t word = m->word;

    if ((word & 0x7c000000) == 0x14000000) {                /* b, bl */
        m->regs[LR] = word >> 31 ? m->next_pc : m->regs[LR];
        jump_if(m, true, 0, 26);
    } else if ((word & 0x7e000000) == 0x34000000) {         /* cbz, cbnz */
        jump_if(m, (get(m, 0) != 0) == bits(m, 24, 1), 5, 19);
    } else if ((word & 0x7e000000) == 0x36000000) {         /* tbz, tbnz */
        jump_if(m, (get(m, 0) >> (word >> 31 << 5 | bits(m, 19, 5)) & 1) ==
                   bits(m, 24, 1), 5, 14);
    } else if ((word & 0xff000000) == 0x54000000) {
        jump_if(m, holds(m, bits(m, 0, 4)), 5, 19);
    } else if ((word & 0xff9ffc1f) == 0xd61f0000) {         /* br, blr, ret */
        m->next_pc = get(m, 5);
        m->regs[LR] = bits(m, 21, 1) ? m->pc + 4 : m->regs[LR];
    } else if ((word & 0xfffffbff) == 0xd65f0bff) {         /* retaa, retab */
        m->next_pc = m->regs[LR];
    } else {
        /* No pointer is ever signed here. */
        m->has_failed |= !is_hint(word);
    }
}

/* Moves the register at @at. @signed_size is what a load extends to, or 0. */
static void transfer(Machine *m, unsigned at, uint64_t address, unsigned size,
                     bool is_load, unsigned signed_size)
{
    uint64_t *vector = m->vectors[bits(m, at, 5)];

    if (bits(m, 26, 1) && is_load) {
        vector[0] = load(m, address, MIN(size, 8));
        vector[1] = size > 8 ? load(m, address + 8, 8) : 0;
    } else if (bits(m, 26, 1)) {
        for (unsigned i = 0; 8 * i < size; i++) {
            store(m, address + 8 * i, MIN(size, 8), vector[i]);
        }
    } else if (!is_load) {
        store(m, address, size, get(m, at));
    } else if (signed_size) {
        put(m, at, cut(extend(load(m, address, size), size), signed_size));
    } else {
        put(m, at, load(m, address, size));
    }
}

/* @mode is 1 to add @offset to the base afterwards, and 3 to add it first. */
static uint64_t indexed_address(Machine *m, int64_t offset, unsigned mode)
{
    uint64_t base = get_or_sp(m, 5);

    if (mode & 1) {
        put_or_sp(m, 5, base + offset);
    }
    return mode == 1 ? base : base + offset;
}

static void transfer_pair(Machine *m)
{
    unsigned kind = bits(m, 30, 2), is_vector = bits(m, 26, 1);
    unsigned size = 4 << (is_vector ? kind : kind / 2);
    uint64_t address = indexed_address(m, signed_field(m->word, 15, 7) * size,
                                       bits(m, 23, 2));

    transfer(m, 0, address, size, bits(m, 22, 1), kind == 1 ? 8 : 0);
    transfer(m, 10, address + size, size, bits(m, 22, 1), kind == 1 ? 8 : 0);
}

static void transfer_one(Machine *m)
{
    unsigned kind = bits(m, 22, 2), is_vector = bits(m, 26, 1);
    unsigned scale = is_vector && kind > 1 ? 4 : bits(m, 30, 2);
    uint64_t address = get_or_sp(m, 5);

    if (bits(m, 24, 1)) {
        address += bits(m, 10, 12) << scale;
    } else if (!bits(m, 21, 1)) {
        address = indexed_address(m, signed_field(m->word, 12, 9),
                                  bits(m, 10, 2));
    } else {
        address += extended_operand(m) << scale * bits(m, 12, 1);
        m->has_failed |= bits(m, 10, 2) != 2;               /* an atomic */
    }
    if (is_vector || scale < 3 || kind < 2) {               /* not prfm */
        transfer(m, 0, address, 1 << scale, is_vector ? kind & 1 : kind,
                 kind == 2 ? 8 : kind == 3 ? 4 : 0);
    }
}

static void step_memory(Machine *m)
{
    unsigned kind = bits(m, 30, 2);

    m->size = 8;
    if (bits(m, 28, 2) == 3) {
        transfer_one(m);
    } else if (bits(m, 28, 2) == 2 && kind < 3) {
        transfer_pair(m);
    } else if (bits(m, 28, 2) == 1 && !bits(m, 24, 1) && kind < 3) {
        transfer(m, 0, m->pc + 4 * signed_field(m->word, 5, 19),
                 4 << (bits(m, 26, 1) ? kind : kind & 1), true,
                 kind == 2 ? 8 : 0);
    } else {
        m->has_failed = true;
    }
}

static void step(Machine *m)
{
    m->word = load(m, m->pc, 4);
    m->size = m->word >> 31 ? 8 : 4;
    m->next_pc = m->pc + 4;
    switch (bits(m, 25, 4)) {
    case 8: case 9:
        step_immediate(m);
        break;
    case 10: case 11:
        step_branch(m);
        break;
    case 4: case 6: case 12: case 14:
        step_memory(m);
        break;
    case 5: case 13:
        step_registers(m);
        break;
    default:
        m->has_failed = true;
    }
    m->pc = m->next_pc;
}

bool arm_evaluate(const LidElf *elf, uint64_t address, LidQuery *query)
{
    Machine m = {
        .memory.elf = elf,
        .pc = LID_QUERY_BIAS + address,
        .regs = { [LR] = QUERY_EXIT, [SP] = QUERY_OUTPUTS },
    };

    for (unsigned i = 0; i < G_N_ELEMENTS(query->outputs); i++) {
        m.regs[i] = query_argument(query, i);
    }
    for (int i = 0; i < QUERY_MAX_STEPS && m.pc != QUERY_EXIT && !m.has_failed;
         i++) {
        step(&m);
    }
    query->result = m.regs[0];
    query->second_result = m.regs[1];
    query_read_outputs(&m.memory, query);
    return m.pc == QUERY_EXIT && !m.has_failed;
}
