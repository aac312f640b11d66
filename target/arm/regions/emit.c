/*
 * Emits a region: its main path, and then its detours
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/arm/regions/emitter.h"
#include "target/arm/regions/vectors.h"
#include "tcg/techniques.h"
#include "tcg/x86_64/conventions.h"

Emitter emitter;

static bool buffer_is_full(void)
{
    return (void *)asm_here() > tcg_ctx->code_gen_highwater;
}

uint8_t *emit_branch_ahead(int cc)
{
    return asm_skip_far(cc == CC_ALWAYS ? OP_JMP : OP_JCC | cc);
}

Detour *add_detour_from(uint8_t *branch, DetourEmitter *emit, uint64_t argument)
{
    Detour *detour = tcg_malloc(sizeof(*detour));

    *detour = (Detour) {
        emit, branch, branch, emitter.insn, emitter.state, argument
    };
    *emitter.last_detour = detour;
    emitter.last_detour = &detour->next;
    return detour;
}

Detour *add_detour(int cc, DetourEmitter *emit, uint64_t argument)
{
    return add_detour_from(emit_branch_ahead(cc), emit, argument);
}

void emit_come_back(const Detour *detour)
{
    asm_branch(OP_JMP, detour->back);
}

static void turn_to(Insn *insn)
{
    emitter.insn = insn;
    emitter.word = insn->detail.word;
}

uint32_t word_to_fuse(void)
{
    const Insn *next = emitter.insn->next;

    return next && next->predecessors == 1 && technique_on(TECHNIQUE_FOLDING)
           ? next->detail.word : 0;
}

void fuse(void)
{
    turn_to(emitter.insn->next);
}

void emit_nothing(void)
{
}

static void emit_insn(Insn *insn)
{
    const Pattern *pattern = insn->detail.pattern;

    turn_to(insn);
    emitter.vector_temps = 0;
    if ((pattern->traits & (READS_FLAGS | SETS_FLAGS)) == SETS_FLAGS) {
        flags_were_set(FLAGS_ABSENT);
    }
    pattern->emit();
}

static void begin(CPUARMState *env)
{
    emitter = (Emitter) {
        .env = env,
        .state.flags_are_in_env = true,
        .in_rdx = NO_GUEST_REG,
        .last_detour = &emitter.detours,
    };
}

bool emit_on_trial(CPUARMState *env, Insn *insn)
{
    static uint8_t bin[1024];
    uint8_t *code = asm_here();

    begin(env);
    /* This mode needs the most temporaries. */
    emitter.flushes = true;
    tcg_ctx->code_ptr = bin;
    emit_insn(insn);
    tcg_ctx->code_ptr = code;
    return !emitter.is_refused;
}

/* Returns true if the code goes on into that of @following. */
static bool emit_way_on(const Insn *following)
{
    Insn *insn = emitter.insn;

    if (insn->flow == FLOW_JUMP && following && insn->taken == following) {
        return true;
    }
    if (insn->flow == FLOW_JUMP) {
        emit_prepare_branch(insn->taken);
        emit_goto(CC_ALWAYS, insn->taken, insn->target);
    } else if (insn->flow < FLOW_JUMP && !insn->next) {
        emit_goto(CC_ALWAYS, NULL, insn_end(insn));
    }
    return insn->next;
}

static void emit_main_path(const Region *region)
{
    bool falls_through = true;

    for (int i = 0; i < region->count && !buffer_is_full();) {
        turn_to(region->insns[i]);
        emit_join(emitter.insn, falls_through);
        if (emitter.insn->detail.polls) {
            emit_poll();
        }
        emit_insn(emitter.insn);
        while (i < region->count && region->insns[i]->pc <= emitter.insn->pc) {
            i++;
        }
        falls_through = emit_way_on(i < region->count ? region->insns[i]
                                                      : NULL);
    }
}

static void emit_detours(void)
{
    for (Detour *detour = emitter.detours; detour && !buffer_is_full();
         detour = detour->next) {
        asm_land_far(detour->branch);
        turn_to(detour->insn);
        take_rdx();
        emitter.state = detour->state;
        detour->emit(detour);
    }
}

int region_emit(Region *region)
{
    find_needed_flags(region);
    choose_polls(region);
    begin(cpu_env(region->cpu));
    emitter.region = region;
    emitter.is_parallel = tb_cflags(region->tb) & CF_PARALLEL;
    emitter.flushes = region->tb->flags & ARM_MODE_FLUSHES;
    choose_vector_homes(region);

    region_begin_row(region->tb->pc, 0);
    region_emit_entries(region->tb->pc, true);
    turn_to(region->insns[0]);
    emit_poll_at_entry();
    emit_main_path(region);
    emit_detours();
    while (!buffer_is_full() && emit_next_constant()) {
        continue;
    }
    if (buffer_is_full()) {
        return -1;
    }
    return tcg_current_code_size(tcg_ctx) > UINT16_MAX ? -2 : 0;
}
