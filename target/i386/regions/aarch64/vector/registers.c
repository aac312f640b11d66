/*
 * Gives a run's values their registers, and moves its results home
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/i386/regions/aarch64/vector/run.h"

#define INS_ELEMENT 0x6e000400
#define FMOV_SCALAR 0x1e204000

static Value *holders[NO_REGISTER];

/* Facts.cached has keys: a high lane's home, or an index here above those. */
static struct {
    uint8_t kind;
    int64_t number;
} statics[UINT8_MAX - HOME_COUNT];
static int static_count;

void begin_vectors(void)
{
    static_count = 0;
}

static int key_of(const Step *step)
{
    int i = 0;

    if (step->kind == FROM_HOME) {
        return step->number;
    }
    while (i < static_count && (statics[i].kind != step->kind ||
                                statics[i].number != step->number)) {
        i++;
    }
    if (i == ARRAY_SIZE(statics)) {
        return 0;
    }
    statics[i].kind = step->kind;
    statics[i].number = step->number;
    static_count = MAX(static_count, i + 1);
    return HOME_COUNT + i;
}

static Reg find_cached(int key)
{
    const uint8_t *at = key ? memchr(now.facts.cached, key, VECTOR_TEMPS) :
        NULL;

    return at ? FIRST_TEMP + (at - now.facts.cached) : NO_REGISTER;
}

static intptr_t offset_of_high_lane(int home)
{
    return ENV_OFFSET(xmm_regs[home - HIGH_LANE].ZMM_X(1));
}

void begin_registers(Run *run)
{
    memset(holders, 0, sizeof(holders));
    for (Value *v = run->values; v < run->values + run->count; v++) {
        if (v->kind == FROM_HOME && !is_static(v)) {
            assign(v, v->step->number);
        }
    }
}

bool is_read_at(Reg reg, int index)
{
    return holders[reg] && holders[reg]->last_use >= index;
}

void assign(Value *value, Reg reg)
{
    holders[reg] = value;
    value->reg = reg;
    if (reg >= FIRST_TEMP) {
        now.facts.cached[reg - FIRST_TEMP] = 0;
    }
}

Reg take_temp(int index)
{
    Reg chosen = NO_REGISTER;

    for (Reg reg = FIRST_TEMP; reg < FIRST_TEMP + VECTOR_TEMPS; reg++) {
        if (!is_read_at(reg, index)) {
            chosen = reg;
            if (!now.facts.cached[reg - FIRST_TEMP]) {
                break;
            }
        }
    }
    assert(chosen != NO_REGISTER);
    now.facts.cached[chosen - FIRST_TEMP] = 0;
    return chosen;
}

Reg fetch(Value *value, int index)
{
    const Step *step = value->step;
    int key;
    Reg reg;

    if (value->reg != NO_REGISTER) {
        return value->reg;
    }
    key = key_of(step);
    reg = find_cached(key);
    if (reg == NO_REGISTER) {
        reg = take_temp(index);
        if (step->kind == FROM_CONSTANT) {
            tcg_put_vector_constant(TCG_REG_V0 + reg, step->number);
        } else {
            access_at(LOAD | OF_VECTOR, MO_128, reg, ENV,
                      step->kind == FROM_ENV ? step->number
                                             : offset_of_high_lane(key));
        }
    }
    assign(value, reg);
    now.facts.cached[reg - FIRST_TEMP] = key;
    return reg;
}

/* A replay writes again a register that it does not read, before any fault. */
static bool may_write_early(const Run *run, const Value *value, int home)
{
    if (checks_traps(run)) {
        return false;
    }
    if (run->read & BIT(home)) {
        return !run->has_check && value->index >= run->last_load;
    }
    return run->first_write[home] <= value->position ||
           value->index >= run->last_load;
}

Reg destination_of(const Run *run, const Value *value)
{
    for (uint32_t homes = value->homes; homes; homes &= homes - 1) {
        int home = ctz32(homes);
        Reg reg = home >= HIGH_LANE ? find_cached(home) :
                  may_write_early(run, value, home) ? home : NO_REGISTER;

        if (reg != NO_REGISTER && !is_read_at(reg, value->index + 1)) {
            return reg;
        }
    }
    return NO_REGISTER;
}

void move_vector(Reg to, Reg from)
{
    if (to != from) {
        put(vector_move(to, from));
    }
}

void put_merge(Reg to, MemOp size, Reg low, Reg base)
{
    Reg merged = to == low && to != base ? V_SCRATCH : to;

    if (base == NO_REGISTER) {
        op(FMOV_SCALAR | (size == MO_64) << 22, MO_32, to, low, 0);
        return;
    }
    move_vector(merged, base);
    op(INS_ELEMENT, MO_32, merged, low, BIT(size));
    move_vector(to, merged);
}

/* A bit for each register that must keep its value until @home is written. */
static uint32_t sources_of(const Run *run, int home)
{
    const Value *value = run->current[home];

    if (is_deferred(run, value)) {
        return BIT_ULL(value->in[0]->reg) |
               (value->in[1] ? BIT_ULL(value->in[1]->reg) : 0);
    }
    return BIT_ULL(value->reg);
}

static void write_low_lane(const Run *run, int home)
{
    const Value *value = run->current[home];

    if (is_deferred(run, value)) {
        put_merge(home, value->size, value->in[0]->reg,
                  value->in[1] ? value->in[1]->reg : NO_REGISTER);
    } else if (value->reg == NO_REGISTER) {
        tcg_put_vector_constant(TCG_REG_V0 + home, value->step->number);
    } else {
        move_vector(home, value->reg);
    }
}

static void write_low_lanes(Run *run)
{
    uint32_t waiting = run->written & (BIT(HIGH_LANE) - 1);

    while (waiting) {
        uint32_t ready = waiting;

        for (uint32_t homes = waiting; homes; homes &= homes - 1) {
            ready &= ~sources_of(run, ctz32(homes)) | (homes & -homes);
        }
        if (ready) {
            for (waiting &= ~ready; ready; ready &= ready - 1) {
                write_low_lane(run, ctz32(ready));
            }
        } else {
            Reg blocked = ctz32(waiting), temp = take_temp(run->count);

            move_vector(temp, blocked);
            assign(holders[blocked], temp);
        }
    }
}

static void write_high_lanes(Run *run)
{
    for (int home = HIGH_LANE; home < HOME_COUNT; home++) {
        if ((run->written & BIT(home)) && find_cached(home) != NO_REGISTER) {
            now.facts.cached[find_cached(home) - FIRST_TEMP] = 0;
        }
    }
    for (int home = HIGH_LANE; home < HOME_COUNT; home++) {
        if (run->written & BIT(home)) {
            Reg reg = run->current[home]->reg;

            access_at(STORE | OF_VECTOR, MO_128, reg, ENV,
                      offset_of_high_lane(home));
            if (reg >= FIRST_TEMP && !now.facts.cached[reg - FIRST_TEMP]) {
                now.facts.cached[reg - FIRST_TEMP] = home;
            }
        }
    }
}

static void note_bytes(int home, int bytes)
{
    for (int i = 0; i < ARRAY_SIZE(now.facts.vector_fits); i++) {
        now.facts.vector_fits[i] = deposit32(now.facts.vector_fits[i], home, 1,
                                             bytes <= i * 4);
    }
}

void commit(Run *run)
{
    for (uint32_t homes = run->written; homes; homes &= homes - 1) {
        int home = ctz32(homes);
        Value *value = run->current[home];

        if (is_deferred(run, value)) {
            fetch(value->in[0], run->count);
            fetch(value->in[1] ?: value->in[0], run->count);
        } else if (home >= HIGH_LANE || value->kind != FROM_CONSTANT) {
            fetch(value, run->count);
        }
        note_bytes(home, value->bytes);
    }
    write_high_lanes(run);
    write_low_lanes(run);
}

void emit_vzeroupper(const InsnDetail *d)
{
    if (!((uint32_t)~now.facts.vector_fits[0] >> HIGH_LANE)) {
        return;
    }
    tcg_put_vector_constant(TCG_REG_V0 + V_SCRATCH, 0);
    for (int home = HIGH_LANE; home < HOME_COUNT; home++) {
        if (find_cached(home) != NO_REGISTER) {
            now.facts.cached[find_cached(home) - FIRST_TEMP] = 0;
        }
        if (bytes_in_home(home)) {
            access_at(STORE | OF_VECTOR, MO_128, V_SCRATCH, ENV,
                      offset_of_high_lane(home));
            note_bytes(home, 0);
        }
    }
}
