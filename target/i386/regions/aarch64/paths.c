/*
 * Lays out a region's blocks, in the guest's own order
 *
 * Paths that meet with their flags in different registers get a version each
 * of the block where they meet, which is cheaper than making them agree. A
 * small loop is emitted twice, so that its second copy starts from what a
 * first pass has left: constants in anchors, and the flags of its own end. A
 * tiny one has a third copy, and so polls half as often.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/i386/regions/aarch64/emitter.h"

typedef struct Version {
    Label label;
    State state;
    Insn *insn;
    struct Version *next;       /* of the same block */
    struct Version *older;
} Version;

#define MAX_VERSIONS 4
#define MAX_LENGTH_TO_COPY 12

static Version *newest;
static Aside *asides, **end_of_asides;

/* How the last block ends depends on which comes next. */
static struct {
    Label *next, *taken;
    Test test;
} ending;

void branch_if(Test test, Label *label)
{
    uint32_t negation = test.is_negated ? IF_NOT_ZERO : 0;

    switch (test.kind) {
    case BY_NZCV:
        put_to(JUMP_IF | (test.detail ^ test.is_negated), label);
        break;
    case IS_ZERO:
        put_to(CBZ | negation | (uint32_t)(test.detail == MO_64) << 31 |
               test.reg, label);
        break;
    case BIT_IS_CLEAR:
        put_to(TBZ | negation | (uint32_t)(test.detail / 32) << 31 |
               test.detail % 32 << 19 | test.reg, label);
        break;
    }
}

static void start_at(Label *label, const State *state)
{
    if (ending.taken == label && label) {
        ending.test.is_negated ^= 1;
        branch_if(ending.test, ending.next);
    } else {
        if (ending.taken) {
            branch_if(ending.test, ending.taken);
        }
        if (ending.next && ending.next != label) {
            put_to(JUMP, ending.next);
        }
    }
    ending.next = ending.taken = NULL;
    if (label) {
        place_label(label);
        now = *state;
    }
}

Label *set_aside(void (*emit)(const Aside *), Label *then, uint64_t argument)
{
    Aside *aside = tcg_malloc(sizeof(*aside));

    *aside = (Aside) { .emit = emit, .then = then, .argument = argument,
                       .insn = emitter.insn, .state = now };
    *end_of_asides = aside;
    end_of_asides = &aside->next;
    return &aside->label;
}

static int versions_allowed(const Insn *insn)
{
    /* Settled flags are slow to test, and a loop must not settle each time. */
    if (insn->detail.before.wanted || insn->detail.is_peeled) {
        return MAX_VERSIONS * 2;
    }
    for (int i = 0; i < MAX_LENGTH_TO_COPY; i++) {
        insn = insn->next;
        if (!insn || insn->detail.starts_block) {
            return MAX_VERSIONS;
        }
    }
    return 1;
}

static bool accepts(Version *version, const State *state)
{
    if (version->state.flags.word != state->flags.word ||
        (version->state.nzcv && version->state.nzcv != state->nzcv)) {
        return false;
    }
    if (version->label.at) {
        return facts_imply(&state->facts, &version->state.facts);
    }
    facts_intersect(&version->state.facts, &state->facts);
    return true;
}

/* Whether the path being emitted comes to a peeled loop from outside. */
static bool enters_loop(const Insn *head)
{
    const Insn *from = emitter.insn;

    return head->detail.is_peeled &&
           (!from || from->pc < head->pc || from->pc > head->loop_end);
}

static State state_for(const Insn *insn, Flags flags)
{
    const InsnDetail *d = &insn->detail;
    State state = now;

    state.flags = flags_for(flags, d->before.observed);
    state.nzcv = nzcv_for(now.nzcv, d->before.wanted);
    if (enters_loop(insn)) {
        /* What holds for only the first passes must not shape later ones. */
        for (int i = 0; i < ARRAY_SIZE(state.facts.fits); i++) {
            state.facts.fits[i] &= ~d->written_in_loop;
        }
    } else if (insn->has_later_predecessor && !d->is_peeled) {
        memset(&state.facts, 0, sizeof(state.facts));
    }
    for (int i = 0; i < ARRAY_SIZE(state.facts.fits); i++) {
        state.facts.fits[i] &= GUEST_REGISTERS;
    }
    return state;
}

/* Returns NULL if @flags must be settled first. */
static Label *find_version(Insn *insn, Flags flags)
{
    const State arriving = state_for(insn, flags);
    InsnDetail *d = &insn->detail;
    Version **list = d->entries && enters_loop(insn) ? &d->entries :
        &d->versions;
    State state = arriving;
    Version *version;
    int count = 0;

    for (version = *list; version; version = version->next) {
        if (accepts(version, &arriving)) {
            return &version->label;
        }
        /* Each new version knows less, so a loop's soon stop growing. */
        if (version->state.flags.word == state.flags.word) {
            facts_intersect(&state.facts, &version->state.facts);
        }
        count++;
    }
    if (count && count >= versions_allowed(insn)) {
        if (state.flags.word && state.flags.word != SETTLED_FLAGS.word) {
            return NULL;
        }
        /* This one accepts all that come later. */
        state = (State) { state.flags };
    }
    version = tcg_malloc(sizeof(*version));
    *version = (Version) { .state = state, .insn = insn,
                           .next = *list, .older = newest };
    *list = newest = version;
    return &version->label;
}

void go_to(Insn *to, vaddr pc)
{
    if (!to) {
        exit_to(pc);
        return;
    }
    ending.next = find_version(to, now.flags);
    if (!ending.next) {
        settle_flags();
        ending.next = find_version(to, now.flags);
    }
}

static void exit_aside(const Aside *aside)
{
    exit_to(aside->argument);
}

static void settle_aside(const Aside *aside)
{
    settle_flags();
    put_to(JUMP, aside->then);
}

Label *way_to(Insn *to, vaddr pc)
{
    if (!to) {
        return set_aside(exit_aside, NULL, pc);
    }
    return find_version(to, now.flags) ?:
           set_aside(settle_aside, find_version(to, SETTLED_FLAGS), 0);
}

void branch_or_go_on(Test test, Label *taken)
{
    const Insn *insn = emitter.insn;
    Label *next = insn->next ? find_version(insn->next, now.flags) : NULL;

    if (next) {
        ending.test = test;
        ending.taken = taken;
        ending.next = next;
    } else {
        branch_if(test, taken);
        go_to(insn->next, insn_end(insn));
    }
}

static int emit_block(Version *version, bool polls)
{
    const Insn *insn = version->insn;

    start_at(&version->label, &version->state);
    if (polls) {
        poll_at(insn->pc);
    }
    for (;; insn = insn->next) {
        insn = emit_insn(insn);
        if (insn->flow != FLOW_NEXT || check_space()) {
            return check_space();
        }
        if (!insn->next || insn->next->detail.starts_block) {
            go_to(insn->next, insn_end(insn));
            return 0;
        }
    }
}

/*
 * The version that goes in line. All start from the same facts, so that the
 * others can join its successors later.
 */
static Version *choose_version(const Insn *insn)
{
    Version *chosen = NULL, *version;

    for (version = insn->detail.versions; version; version = version->next) {
        if (!chosen || (&chosen->label != ending.next &&
                        (&chosen->label != ending.taken ||
                         &version->label == ending.next))) {
            chosen = version;
        }
    }
    for (version = insn->detail.versions; version; version = version->next) {
        if (version != chosen) {
            facts_intersect(&chosen->state.facts, &version->state.facts);
        }
    }
    for (version = insn->detail.versions; version; version = version->next) {
        version->state.facts = chosen->state.facts;
    }
    return chosen;
}

/* Emits the blocks from *@index on, up to the one that holds @last_pc. */
static int sweep(const Region *region, int *index, vaddr last_pc);

/* One more copy of the loop at @first. Branches back go to @next_head. */
static int sweep_pass(const Region *region, int first, int *index, bool polls,
                      Version *next_head)
{
    Insn *head = region->insns[first];
    Version *version = choose_version(head);

    for (int i = first + 1; i < *index; i++) {
        region->insns[i]->detail.versions = NULL;
    }
    head->detail.versions = next_head;
    *index = first + 1;
    return emit_block(version, polls) ?: sweep(region, index, head->loop_end);
}

static int sweep_loop(const Region *region, int *index)
{
    Insn *head = region->insns[*index];
    Version *again;
    int first = *index, error;

    head->detail.entries = head->detail.versions;
    emitter.is_in_loop = true;
    emitter.anchors_in_loop = 0;
    error = sweep_pass(region, first, index, false, NULL);
    again = head->detail.versions;
    if (!error && again && head->detail.is_unrolled) {
        error = sweep_pass(region, first, index, true, NULL);
    }
    if (!error && head->detail.versions) {
        error =
            sweep_pass(region, first, index, !head->detail.is_unrolled, again);
    }
    emitter.is_in_loop = false;
    emitter.anchors_in_loop = 0;
    return error;
}

static int sweep(const Region *region, int *index, vaddr last_pc)
{
    int error = 0;

    while (!error && *index < region->count &&
           region->insns[*index]->pc <= last_pc) {
        const Insn *insn = region->insns[*index];

        if (insn->detail.versions && insn->detail.is_peeled) {
            error = sweep_loop(region, index);
            continue;
        }
        if (insn->detail.versions) {
            error = emit_block(choose_version(insn), insn->heads_loop);
        }
        ++*index;
    }
    return error;
}

int emit_paths(const Region *region)
{
    int index = 0, error;

    newest = NULL;
    asides = NULL;
    end_of_asides = &asides;
    ending.taken = NULL;
    go_to(region->insns[0], region->tb->pc);
    error = sweep(region, &index, -1);

    while (!error && newest) {
        Version *version = newest;

        newest = version->older;
        if (!version->label.at) {
            error = emit_block(version, version->insn->heads_loop);
        }
    }
    for (Aside *aside = asides; aside && !error; aside = aside->next) {
        start_at(&aside->label, &aside->state);
        emitter.insn = aside->insn;
        aside->emit(aside);
        error = check_space();
    }
    start_at(NULL, NULL);
    return error;
}
