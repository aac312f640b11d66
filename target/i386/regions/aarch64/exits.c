/*
 * Branches, calls and returns, and the ways out of a region
 *
 * These follow the same conventions as tcg/aarch64/exits.c.inc.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/i386/regions/aarch64/emitter.h"
#include "tcg/links.h"

/* Free once the flags are settled. */
#define LOADED_TARGET 3

/* What a site leads to until it is linked. */
typedef struct Request {
    Label label, site;
    vaddr target;
    bool is_call;
    struct Request *next;
} Request;

static Request *requests;
static Label *missed_return;

void begin_exits(void)
{
    requests = NULL;
    missed_return = NULL;
}

static void go_to_stub(intptr_t offset)
{
    access_at(LOAD, MO_64, T0, ENV, offset);
    put(BR | T0 << 5);
}

static void emit_site(vaddr target, bool is_call)
{
    BlockExit exit = { tcg_current_code_size(tcg_ctx), target };
    Request *request = tcg_malloc(sizeof(*request));

    *request = (Request) { .target = target, .is_call = is_call,
                           .next = requests };
    requests = request;
    g_array_append_val(block_exits, exit);
    place_label(&request->site);
    put_to(is_call ? JUMP_AND_LINK : JUMP, &request->label);
}

/* Requests differ only in their site, and in the distance to their target. */
static int emit_requests(bool is_call, intptr_t stub)
{
    vaddr entry = emitter.region->tb->pc;
    Label *common = NULL;

    for (Request *request = requests; request; request = request->next) {
        if (request->is_call != is_call) {
            continue;
        }
        place_label(&request->label);
        put_to(ADR | REG_SITE, &request->site);
        build_constant(REG_TARGET, request->target - entry);
        if (common) {
            put_to(JUMP, common);
        } else {
            common = new_label();
            place_label(common);
            build_constant(T0, entry);
            op(ADD, MO_64, REG_TARGET, REG_TARGET, T0);
            go_to_stub(stub);
        }
        if (check_space()) {
            break;
        }
    }
    return check_space();
}

int finish_exits(void)
{
    if (missed_return) {
        place_label(missed_return);
        go_to_stub(LINKS_OFFSET(host_stubs[STUB_MISSED_RETURN]));
    }
    return emit_requests(false, LINKS_OFFSET(link_stub)) ?:
           emit_requests(true, LINKS_OFFSET(host_stubs[STUB_LINK_CALL]));
}

/* The region's last word leads to whichever now has its address. */
void emit_own_exit(void)
{
    Label *start = new_label();

    place_label(start);
    build_constant(REG_TARGET, emitter.region->tb->pc);
    go_to_stub(LINKS_OFFSET(lookup_stub));
    put_to(JUMP, start);
}

void poll_at(vaddr pc)
{
    begin_row(pc, 0);
    access_at(LOAD, MO_64, ZR, REG_RETURN_STACK, 0);
}

void exit_to(vaddr pc)
{
    settle_flags();
    /* Every cycle of direct exits has one of these. */
    if (pc <= emitter.region->tb->pc) {
        poll_at(pc);
    }
    emit_site(pc, false);
}

static void replay_aside(const Aside *aside)
{
    settle_flags();
    load_constant(REG_TARGET, aside->argument >> 8);
    build_constant(REG_SITE, aside->argument & 0xff);
    go_to_stub(LINKS_OFFSET(host_stubs[STUB_REPLAY]));
}

Label *replay_from(vaddr pc, int count)
{
    return set_aside(replay_aside, NULL, pc << 8 | count);
}

void emit_branch(const InsnDetail *d)
{
    const Insn *insn = emitter.insn;
    Test test = test_of(d->code);
    Label *taken = way_to(insn->taken, insn->target);

    /* Past a JP, a comparison is known to be ordered. */
    if (d->code == IF_PARITY << 1 && now.flags.a == NZCV) {
        now.nzcv |= GIVES(IF_ZERO, EQ);
    }
    branch_or_go_on(test, taken);
}

static Reg read_target(const InsnDetail *d)
{
    Reg target = read_operand(&d->a, LOADED_TARGET);

    if (target == RSP) {
        mov(MO_64, LOADED_TARGET, RSP);
        return LOADED_TARGET;
    }
    return target;
}

/*
 * Leaves the code for @target in T0. An empty slot matches address 0, and its
 * code then finds that in REG_TARGET, as it expects.
 */
static void look_up(Reg target, bool is_call, Label *missed)
{
    op_shifted(EOR, MO_64, T1, target, target, LSR, LOOKUP_BITS);
    op_mask(AND, MO_64, T1, T1, LOOKUP_SLOTS - 1);
    access_indexed(LOAD, MO_64, T0, REG_TABLE, T1, true);
    if (is_call) {
        access_pair(LOAD, MO_64, T1, T0, T0, offsetof(LinkTarget, pc),
                    AT_OFFSET);
    } else {
        access_pair(LOAD, MO_64, T0, T1, T0, offsetof(LinkTarget, jump_entry),
                    AT_OFFSET);
    }
    op(EOR, MO_64, REG_TARGET, T1, target);
    branch_if((Test) { IS_ZERO, true, REG_TARGET, MO_64 }, missed);
}

static void missed_jump(const Aside *aside)
{
    mov(MO_64, REG_TARGET, aside->argument);
    go_to_stub(LINKS_OFFSET(lookup_stub));
}

void emit_jump(const InsnDetail *d)
{
    const Insn *insn = emitter.insn;
    Reg target;

    if (insn->flow == FLOW_JUMP) {
        go_to(insn->taken, insn->target);
        return;
    }
    settle_flags();
    poll_at(insn->pc);
    target = read_target(d);
    look_up(target, false, set_aside(missed_jump, NULL, target));
    put(BR | T0 << 5);
}

/* Makes the same call, to the stub, so that its return is predicted. */
static void missed_call(const Aside *aside)
{
    mov(MO_64, REG_TARGET, aside->argument);
    access_at(LOAD, MO_64, T0, ENV, LINKS_OFFSET(lookup_call_stub));
    put_to(JUMP, aside->then);
}

/* The callee's first instruction pushes on the return stack, and so polls. */
void emit_call(const InsnDetail *d)
{
    const Insn *insn = emitter.insn;
    Reg target = UNUSED;

    settle_flags();
    if (insn->flow == FLOW_INDIRECT_CALL) {
        target = read_target(d);
    }
    load_constant(REG_RETURN, insn_end(insn));
    may_fault();
    access_moving(STORE, MO_64, REG_RETURN, RSP, -8, PRE_INDEX);
    if (target) {
        Label *call = new_label();

        look_up(target, true, set_aside(missed_call, call, target));
        place_label(call);
        put(BLR | T0 << 5);
    } else {
        emit_site(insn->target, true);
    }

    now = (State) { SETTLED_FLAGS };
    now.facts.anchors[REG_RETURN - ANCHOR] = insn_end(insn);
    go_to(insn->next, insn_end(insn));
}

void emit_ret(const InsnDetail *d)
{
    missed_return = missed_return ?: new_label();
    settle_flags();
    may_fault();
    access_moving(LOAD, MO_64, REG_TARGET, RSP, 8, POST_INDEX);
    if (d->immediate) {
        add_medium(MO_64, RSP, RSP, d->immediate);
    }
    put(INSN_POP_RETURN);
    op(EOR, MO_64, T0, REG_RETURN, REG_TARGET);
    branch_if((Test) { IS_ZERO, true, T0, MO_64 }, missed_return);
    put(RET);
}
