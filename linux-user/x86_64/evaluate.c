/*
 * Working out what a small function of an x86-64 file returns
 *
 * This steps through the integer instructions of which compilers make tables
 * and switches, and gives up at anything else.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "linux-user/guest/query-memory.h"
#include "linux-user/x86_64/evaluate.h"

enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9 };
enum { ADD, OR, ADC, SBB, AND, SUB, XOR, CMP };
enum { REX_B = 1, REX_X = 2, REX_R = 4, REX_W = 8 };

typedef struct Machine {
    QueryMemory memory;
    uint64_t pc, regs[16];
    bool carry, zero, sign, overflow;
    bool has_failed;

    /* Of the current instruction. */
    unsigned rex, size;
    bool is_thread_local;
} Machine;

typedef struct Operand {
    bool is_memory, is_relative;
    uint64_t place;             /* an address, or the number of a register */
} Operand;

static uint64_t load(Machine *m, uint64_t address, unsigned size)
{
    uint64_t value;

    m->has_failed |= !query_load(&m->memory, address, size, &value);
    return value;
}

static void store(Machine *m, uint64_t address, unsigned size, uint64_t value)
{
    m->has_failed |= !query_store(&m->memory, address, size, value);
}

static int64_t fetch(Machine *m, unsigned size)
{
    m->pc += size;
    return extend(load(m, m->pc - size, size), size);
}

static void push(Machine *m, uint64_t value)
{
    m->regs[RSP] -= 8;
    store(m, m->regs[RSP], 8, value);
}

static uint64_t pop(Machine *m)
{
    m->regs[RSP] += 8;
    return load(m, m->regs[RSP] - 8, 8);
}

static Operand reg(unsigned number)
{
    return (Operand) { .place = number };
}

static unsigned with_rex(Machine *m, unsigned bits, unsigned rex)
{
    return (bits & 7) + (m->rex & rex ? 8 : 0);
}

/* Reads a ModRM byte and what follows. *@other gets its register field. */
static Operand decode(Machine *m, Operand *other)
{
    uint8_t modrm = fetch(m, 1), base = modrm;
    Operand operand = { .is_memory = true };
    unsigned mode = modrm >> 6;

    *other = reg(with_rex(m, modrm >> 3, REX_R));
    if (mode == 3) {
        return reg(with_rex(m, modrm, REX_B));
    }
    if ((modrm & 7) == RSP) {
        unsigned index;

        base = fetch(m, 1);
        index = with_rex(m, base >> 3, REX_X);
        operand.place = index == RSP ? 0 : m->regs[index] << (base >> 6);
    }
    if (!mode && (base & 7) == RBP) {
        operand.is_relative = (modrm & 7) == RBP;
        operand.place += fetch(m, 4);
    } else {
        operand.place += m->regs[with_rex(m, base, REX_B)];
        operand.place += mode ? fetch(m, mode == 1 ? 1 : 4) : 0;
    }
    return operand;
}

/* Only right once the whole instruction has been fetched. */
static uint64_t address_of(Machine *m, Operand operand)
{
    return operand.place + (operand.is_relative ? m->pc : 0);
}

static unsigned shift_of(Machine *m, Operand *operand, unsigned size)
{
    bool is_high_byte = size == 1 && !m->rex && operand->place >= RSP;

    operand->place -= is_high_byte ? RSP : 0;
    return is_high_byte ? 8 : 0;
}

static uint64_t get(Machine *m, Operand operand, unsigned size)
{
    unsigned shift;

    if (operand.is_memory && m->is_thread_local) {
        m->has_failed |= operand.place != 0x28;     /* the stack's canary */
        return 0;
    }
    if (operand.is_memory) {
        return load(m, address_of(m, operand), size);
    }
    shift = shift_of(m, &operand, size);
    return cut(m->regs[operand.place] >> shift, size);
}

static void put(Machine *m, Operand operand, unsigned size, uint64_t value)
{
    uint64_t kept;
    unsigned shift;

    if (operand.is_memory) {
        store(m, address_of(m, operand), size, value);
        return;
    }
    shift = shift_of(m, &operand, size);
    kept = size < 4 ? ~(cut(-1, size) << shift) : 0;
    m->regs[operand.place] = (m->regs[operand.place] & kept) |
                             cut(value, size) << shift;
}

/* Sets the flags too. */
static uint64_t compute(Machine *m, int operation, uint64_t a, uint64_t b)
{
    uint64_t carry = (operation == ADC || operation == SBB) && m->carry;
    uint64_t result, overflow = 0;

    b = cut(b, m->size);
    m->carry = false;
    if (operation == ADD || operation == ADC) {
        result = cut(a + b + carry, m->size);
        m->carry = carry ? result <= a : result < a;
        overflow = ~(a ^ b) & (a ^ result);
    } else if (operation == SUB || operation == SBB || operation == CMP) {
        result = cut(a - b - carry, m->size);
        m->carry = carry ? a <= b : a < b;
        overflow = (a ^ b) & (a ^ result);
    } else {
        result = operation == OR ? a | b : operation == AND ? a & b : a ^ b;
    }
    m->zero = !result;
    m->sign = extend(result, m->size) < 0;
    m->overflow = extend(overflow, m->size) < 0;
    return result;
}

static void operate(Machine *m, int operation, Operand target, uint64_t value)
{
    uint64_t result = compute(m, operation, get(m, target, m->size), value);

    if (operation != CMP) {
        put(m, target, m->size, result);
    }
}

static bool holds(Machine *m, unsigned condition)
{
    bool is_less = m->sign != m->overflow;
    bool conditions[] = { m->overflow, m->carry, m->zero, m->carry || m->zero,
                          m->sign, false, is_less, is_less || m->zero };

    m->has_failed |= (condition & 14) == 10;        /* parity */
    return conditions[(condition & 15) / 2] != (condition & 1);
}

static void jump_if(Machine *m, bool is_taken, unsigned size)
{
    int64_t distance = fetch(m, size);

    m->pc += is_taken ? distance : 0;
}

static void shift(Machine *m, unsigned kind, Operand target, unsigned count)
{
    uint64_t value = get(m, target, m->size), last;

    count &= m->size == 8 ? 63 : 31;
    m->has_failed |= kind != 4 && kind != 5 && kind != 7;
    if (count) {
        last = kind == 4 ? value << (count - 1) :
               kind == 5 ? value >> (count - 1) :
               extend(value, m->size) >> (count - 1);
        value = kind == 4 ? last << 1 : kind == 5 ? last >> 1 :
                (int64_t)last >> 1;
        compute(m, OR, 0, value);
        m->carry = kind == 4 ? extend(last, m->size) < 0 : last & 1;
    }
    put(m, target, m->size, value);
}

static void step_two_bytes(Machine *m, uint8_t opcode)
{
    unsigned narrow = 1 + (opcode & 1);
    Operand operand, other;

    if (opcode >> 4 == 8) {
        jump_if(m, holds(m, opcode), 4);
        return;
    }
    operand = decode(m, &other);
    switch (opcode) {
    case 0x1e: case 0x1f:       /* endbr64, nop */
        break;
    case 0x40 ... 0x4f:         /* cmov */
        put(m, other, m->size,
            get(m, holds(m, opcode) ? operand : other, m->size));
        break;
    case 0x90 ... 0x9f:         /* set */
        put(m, operand, 1, holds(m, opcode));
        break;
    case 0xa3:                  /* bt */
        m->has_failed |= operand.is_memory;
        m->carry = get(m, operand, m->size) >>
                   get(m, other, m->size) % (8 * m->size) & 1;
        break;
    case 0xb6: case 0xb7:       /* movzx */
        put(m, other, m->size, get(m, operand, narrow));
        break;
    case 0xbe: case 0xbf:       /* movsx */
        put(m, other, m->size, extend(get(m, operand, narrow), narrow));
        break;
    default:
        m->has_failed = true;
    }
}

static void step_group(Machine *m, uint8_t opcode, unsigned kind,
                       Operand operand)
{
    bool carry = m->carry;
    uint64_t value;

    if (opcode < 0xfe && kind == 0) {               /* test */
        value = fetch(m, MIN(m->size, 4));
        compute(m, AND, get(m, operand, m->size), value);
    } else if (opcode < 0xfe) {                     /* not, neg */
        value = get(m, operand, m->size);
        put(m, operand, m->size,
            kind == 2 ? ~value : compute(m, SUB, 0, value));
        m->has_failed |= kind != 2 && kind != 3;
    } else if (kind < 2) {                          /* inc, dec */
        operate(m, kind ? SUB : ADD, operand, 1);
        m->carry = carry;
    } else {                                        /* call, jmp */
        value = get(m, operand, 8);
        if (kind == 2) {
            push(m, m->pc);
        }
        m->pc = value;
        m->has_failed |= kind != 2 && kind != 4;
    }
}

static void step_with_operand(Machine *m, uint8_t opcode)
{
    Operand other, operand = decode(m, &other);
    unsigned kind = other.place & 7;

    if (!(opcode & 1)) {
        m->size = 1;
    }
    switch (opcode) {
    case 0x00 ... 0x3f:
        operate(m, opcode >> 3, opcode & 2 ? other : operand,
                get(m, opcode & 2 ? operand : other, m->size));
        m->has_failed |= opcode & 4;
        break;
    case 0x63:                  /* movsxd */
        put(m, other, m->size, extend(get(m, operand, 4), 4));
        break;
    case 0x80: case 0x81: case 0x83:
        operate(m, kind, operand,
                fetch(m, opcode == 0x81 ? MIN(m->size, 4) : 1));
        break;
    case 0x84: case 0x85:       /* test */
        compute(m, AND, get(m, operand, m->size), get(m, other, m->size));
        break;
    case 0x88 ... 0x8b:         /* mov */
        put(m, opcode & 2 ? other : operand, m->size,
            get(m, opcode & 2 ? operand : other, m->size));
        break;
    case 0x8d:                  /* lea */
        put(m, other, m->size, address_of(m, operand));
        break;
    case 0xc0: case 0xc1: case 0xd0 ... 0xd3:
        shift(m, kind, operand,
              opcode < 0xd0 ? fetch(m, 1) : opcode & 2 ? m->regs[RCX] : 1);
        break;
    case 0xc6: case 0xc7:       /* mov */
        put(m, operand, m->size, fetch(m, MIN(m->size, 4)));
        break;
    case 0xf6: case 0xf7: case 0xfe: case 0xff:
        step_group(m, opcode, kind, operand);
        break;
    default:
        m->has_failed = true;
    }
}

static uint8_t fetch_opcode(Machine *m)
{
    static const char prefixes[] = { 0x2e, 0x3e, 0x64, 0x66, 0xf2, 0xf3 };
    uint8_t byte = fetch(m, 1);

    m->size = 4;
    m->is_thread_local = false;
    for (; memchr(prefixes, byte, sizeof(prefixes)); byte = fetch(m, 1)) {
        m->size = byte == 0x66 ? 2 : m->size;
        m->is_thread_local |= byte == 0x64;
    }
    m->rex = byte >> 4 == 4 ? byte : 0;
    m->size = m->rex & REX_W ? 8 : m->size;
    return m->rex ? fetch(m, 1) : byte;
}

static void step(Machine *m)
{
    uint8_t opcode = fetch_opcode(m);
    Operand named = reg(with_rex(m, opcode, REX_B));

    if ((opcode < 0x40 && (opcode & 6) == 4) || (opcode & 0xfe) == 0xa8) {
        /* With %rax and a number. */
        m->size = opcode & 1 ? m->size : 1;
        if (opcode < 0x40) {
            operate(m, opcode >> 3, reg(RAX), fetch(m, MIN(m->size, 4)));
        } else {
            compute(m, AND, m->regs[RAX], fetch(m, MIN(m->size, 4)));
        }
        return;
    }
    switch (opcode) {
    case 0x0f:
        step_two_bytes(m, fetch(m, 1));
        break;
    case 0x50 ... 0x57:
        push(m, m->regs[named.place]);
        break;
    case 0x58 ... 0x5f:
        put(m, named, 8, pop(m));
        break;
    case 0x70 ... 0x7f:
        jump_if(m, holds(m, opcode), 1);
        break;
    case 0x90:                  /* nop */
        m->has_failed |= named.place != RAX;
        break;
    case 0x98:                  /* cltq */
        put(m, reg(RAX), m->size, extend(m->regs[RAX], m->size / 2));
        break;
    case 0xb0 ... 0xbf:         /* mov */
        m->size = opcode & 8 ? m->size : 1;
        put(m, named, m->size, fetch(m, m->size));
        break;
    case 0xc3:
        m->pc = pop(m);
        break;
    case 0xc9:                  /* leave */
        m->regs[RSP] = m->regs[RBP];
        m->regs[RBP] = pop(m);
        break;
    case 0xe8:
        push(m, m->pc + 4);
        jump_if(m, true, 4);
        break;
    case 0xe9: case 0xeb:
        jump_if(m, true, opcode == 0xe9 ? 4 : 1);
        break;
    default:
        step_with_operand(m, opcode);
    }
}

bool x86_evaluate(const LidElf *elf, uint64_t address, LidQuery *query)
{
    static const int arguments[] = { RDI, RSI, RDX, RCX, R8, R9 };
    Machine m = { .memory.elf = elf, .pc = LID_QUERY_BIAS + address };

    for (unsigned i = 0; i < G_N_ELEMENTS(arguments); i++) {
        m.regs[arguments[i]] = query_argument(query, i);
    }
    m.regs[RSP] = QUERY_OUTPUTS;
    push(&m, QUERY_EXIT);
    for (int i = 0; i < QUERY_MAX_STEPS && m.pc != QUERY_EXIT && !m.has_failed;
         i++) {
        step(&m);
    }
    query->result = m.regs[RAX];
    query->second_result = m.regs[RDX];
    query_read_outputs(&m.memory, query);
    return m.pc == QUERY_EXIT && !m.has_failed;
}
