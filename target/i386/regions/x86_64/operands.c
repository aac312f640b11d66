/*
 * Copies an instruction, with the host's registers in place of the guest's
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/i386/regions/x86_64/emitter.h"

/* The registers that one instruction has been given. */
typedef struct Mapping {
    uint32_t in_use;            /* the guest's, which cannot be borrowed */
    bool scratch_is_taken;
    int borrowed_count;
    Reg borrowed[2];
    Reg stand_ins[2];           /* for R10 and R11, or 0 */
} Mapping;

static Operand slot_of(Reg guest)
{
    return guest == R_R10 ? FRAME(r10) : FRAME(r11);
}

static bool scratch_holds(ScratchKind kind, uint64_t value)
{
    return emitter.scratch.kind == kind && emitter.scratch.value == value;
}

static void note_contents(Reg reg, ScratchKind kind, uint64_t value)
{
    if (reg == SCRATCH) {
        emitter.scratch.kind = kind;
        emitter.scratch.value = value;
    }
}

void settle_sp(void)
{
    if (emitter.sp_lag) {
        asm_op(OP_LEA | OP_W, GUEST_SP, at(GUEST_SP, emitter.sp_lag));
        emitter.sp_lag = 0;
    }
}

static Reg borrow(Mapping *map, Reg reg)
{
    int i = map->borrowed_count++;

    g_assert(i < ARRAY_SIZE(map->borrowed));
    asm_store(FRAME(borrowed[i]), reg);
    map->in_use |= BIT(reg);
    map->borrowed[i] = reg;
    return reg;
}

static Reg take_temporary(Mapping *map)
{
    /* No instruction uses these without naming them. */
    const uint32_t spare = 0xff00 & ~BIT(SCRATCH) & ~BIT(GUEST_SP);

    if (map->scratch_is_taken) {
        return borrow(map, ctz32(spare & ~map->in_use));
    }
    map->scratch_is_taken = true;
    return SCRATCH;
}

static Reg mapped(const Mapping *map, Reg guest)
{
    return is_in_frame(guest) ? map->stand_ins[guest - R_R10]
                              : host_register(guest);
}

static void load_stand_in(Mapping *map, Reg guest)
{
    Reg reg = map->stand_ins[guest - R_R10] = take_temporary(map);

    if (reg != SCRATCH || !scratch_holds(SCRATCH_IS_COPY, guest)) {
        asm_load(reg, slot_of(guest));
        note_contents(reg, SCRATCH_IS_COPY, guest);
    }
}

static void load_stand_ins(Mapping *map, uint32_t read)
{
    Reg first = scratch_holds(SCRATCH_IS_COPY, R_R11) ? R_R11 : R_R10;

    for (int i = 0; i < 2; i++) {
        if (read & BIT(first ^ i)) {
            load_stand_in(map, first ^ i);
        }
    }
}

/* Operands are read before results are written, so those can share. */
static void choose_result_registers(Mapping *map, uint32_t written)
{
    bool scratch_is_result = false;

    for (Reg guest = R_R10; guest <= R_R11; guest++) {
        scratch_is_result |= (written & BIT(guest)) &&
                             mapped(map, guest) == SCRATCH;
    }
    for (Reg guest = R_R10; guest <= R_R11; guest++) {
        if ((written & BIT(guest)) && !mapped(map, guest)) {
            map->scratch_is_taken = scratch_is_result;
            map->stand_ins[guest - R_R10] = take_temporary(map);
            scratch_is_result = true;
        }
    }
}

static Operand far_address(Mapping *map, uint64_t address)
{
    Reg reg = take_temporary(map);
    int64_t offset = address - emitter.scratch.value;

    if (reg == SCRATCH && emitter.scratch.kind == SCRATCH_IS_CONSTANT &&
        offset == (int32_t)offset) {
        return at(reg, offset);
    }
    asm_constant(reg, address);
    note_contents(reg, SCRATCH_IS_CONSTANT, address);
    return at(reg, 0);
}

static Operand in_segment(Mapping *map, int segment, Operand m)
{
    Reg reg = take_temporary(map);

    if (reg != SCRATCH || !scratch_holds(SCRATCH_IS_SEGMENT_BASE, segment)) {
        asm_load(reg, FRAME(env));
        asm_load(reg, ENV(reg, segs[segment].base));
        note_contents(reg, SCRATCH_IS_SEGMENT_BASE, segment);
    }
    if (m.index == NO_REG) {
        return indexed(reg, m.base, 0, m.offset);
    }
    if (m.base != NO_REG) {
        asm_op(OP_LEA | OP_W, reg, indexed(reg, m.base, 0, 0));
        note_contents(reg, SCRATCH_IS_JUNK, 0);
    }
    return indexed(reg, m.index, m.shift, m.offset);
}

static bool is_absolute(const Encoding *e)
{
    return e->has_memory && e->memory.base == NO_REG &&
           e->memory.index == NO_REG;
}

static Operand map_memory(Mapping *map, const Encoding *e)
{
    Operand m = e->memory;

    if (m.base == R_ESP) {
        m.offset += emitter.sp_lag;
    }
    m.base = mapped(map, m.base);
    if (!e->has_vector_index) {
        m.index = mapped(map, m.index);
    }
    if (is_absolute(e) && e->address != (int32_t)e->address) {
        m = far_address(map, e->address);
    }
    return e->segment ? in_segment(map, e->segment, m) : m;
}

static uint32_t registers_in_fields(const Encoding *e, int access)
{
    uint32_t set = 0;

    for (Field f = 0; f < FIELD_COUNT; f++) {
        set |= e->access[f] & access ? BIT(e->fields[f]) : 0;
    }
    return set;
}

static uint32_t registers_in_address(const Encoding *e)
{
    Operand m = e->memory;

    return !e->has_memory ? 0 :
           (m.base == NO_REG ? 0 : BIT(m.base)) |
           (m.index == NO_REG || e->has_vector_index ? 0 : BIT(m.index));
}

static Reg mapped_field(const Mapping *map, const Encoding *e, Field f)
{
    return e->access[f] ? mapped(map, e->fields[f]) : e->fields[f];
}

static inline void emit_encoding(const Encoding *e, uint64_t state, Reg vvvv,
                                 Reg reg, Operand rm)
{
    Opcode op = e->op | vvvv << OP_VVVV_SHIFT;

    if (e->may_fault) {
        begin_row(emitter.insn->pc, state);
    }
    if (e->form == FORM_MODRM) {
        asm_op(op, reg, rm);
    } else if (e->form == FORM_IN_OPCODE) {
        asm_in_opcode(op, reg);
    } else {
        asm_bare(op);
    }
    asm_imm(e->immediate, e->immediate_size);
}

static void emit_mapped(Mapping *map, const Encoding *e, Operand rm)
{
    if (e->has_high_byte && (rm.base >= 8 || rm.index >= 8)) {
        asm_op(OP_LEA | (e->op & OP_67 ? 0 : OP_W), borrow(map, R_ESI), rm);
        rm = at(R_ESI, 0);
    }
    emit_encoding(e, (map->borrowed[0] | map->borrowed[1] << 4)
                     << R_ROW_BORROWED_SHIFT,
                  mapped_field(map, e, FIELD_VVVV),
                  mapped_field(map, e, FIELD_REG), rm);
}

/* The frame is always up to date, so a fault has nothing to look for. */
static void finish(const Mapping *map, uint32_t written)
{
    for (Reg guest = R_R10; guest <= R_R11; guest++) {
        if (written & BIT(guest)) {
            asm_store(slot_of(guest), mapped(map, guest));
            note_contents(mapped(map, guest), SCRATCH_IS_COPY, guest);
        }
    }
    for (int i = 0; i < map->borrowed_count; i++) {
        asm_load(map->borrowed[i], FRAME(borrowed[i]));
    }
}

static bool can_add_lag(Operand m)
{
    return m.base != R_ESP || m.offset == sextract32(m.offset, 0, 31);
}

static void copy(Encoding e, bool scratch_is_input)
{
    Reg source = e.fields[FIELD_RM];
    bool reads_frame = e.rm_may_be_memory && is_in_frame(source) &&
                       !(e.op & OP_67) &&
                       !scratch_holds(SCRATCH_IS_COPY, source) &&
                       !(e.access[FIELD_REG] && e.fields[FIELD_REG] == source);
    Mapping map = { .scratch_is_taken = scratch_is_input };
    uint32_t read, written;
    Operand rm;

    if (reads_frame) {
        e.access[FIELD_RM] = 0;
    }
    read = registers_in_fields(&e, READS);
    written = registers_in_fields(&e, WRITES);
    if (((read | written) & BIT(R_ESP)) || !can_add_lag(e.memory)) {
        settle_sp();
    }
    read |= registers_in_address(&e);
    map.in_use = read | written;
    load_stand_ins(&map, read);
    if (e.has_memory) {
        rm = map_memory(&map, &e);
    }
    choose_result_registers(&map, written);
    if (!e.has_memory) {
        rm = reads_frame ? slot_of(source)
                         : in_reg(mapped_field(&map, &e, FIELD_RM));
    }
    emit_mapped(&map, &e, rm);
    finish(&map, written);
}

/* Most instructions name none of the registers that need care. */
static bool needs_mapping(const Encoding *e)
{
    uint32_t named = registers_in_fields(e, READS | WRITES) |
                     registers_in_address(e);

    return (named & (BIT(R_ESP) | BIT(R_R10) | BIT(R_R11))) || e->segment ||
           is_absolute(e);
}

void emit_copy(const Encoding *e)
{
    Encoding constant;

    if (!needs_mapping(e)) {
        emit_encoding(e, 0, e->fields[FIELD_VVVV], e->fields[FIELD_REG],
                      e->has_memory ? e->memory : in_reg(e->fields[FIELD_RM]));
        return;
    }
    if ((e->op & ~OP_REX) != (OP_LEA | OP_W) || !is_absolute(e)) {
        copy(*e, false);
        return;
    }
    constant = (Encoding) {
        .op = OP_MOV_IMM | (e->address >> 32 ? OP_W : 0),
        .form = FORM_IN_OPCODE,
        .fields[FIELD_REG] = e->fields[FIELD_REG],
        .access[FIELD_REG] = WRITES,
        .immediate = e->address,
        .immediate_size = e->address >> 32 ? 8 : 4,
    };
    copy(constant, false);
}

static Encoding with_scratch(const Encoding *e, Opcode op)
{
    Encoding result = *e;

    result.op = op | (e->op & OP_67);
    result.fields[FIELD_REG] = SCRATCH;
    result.immediate_size = 0;
    return result;
}

void emit_read_to_scratch(const Encoding *e, Opcode op)
{
    copy(with_scratch(e, op), false);
    forget_scratch();
}

void emit_write_from_scratch(const Encoding *e, Opcode op)
{
    forget_scratch();
    copy(with_scratch(e, op), true);
}
