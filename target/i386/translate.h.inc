/*
 * Our additions to the state of target/i386/tcg/translate.c.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "tcg/tcg-temp-internal.h"
#include "user/guest-host.h"
#include "target/i386/flags.h"
#include "target/gates.h"
#include "tcg/busy-pages.h"
#include "tcg/ops.h"
#include "tcg/techniques.h"

#define MAX_SIDE_EXITS 12

typedef struct SideExit {
    TCGLabel *label;
    vaddr target;
    uint64_t recipe;
    bool recipe_is_stored;
} SideExit;

#define MAX_STRETCHES 32

/* Instructions whose bytes are checked together, and the state before them. */
typedef struct Stretch {
    vaddr start;
    TCGOp *insn_start;
    uint64_t recipe;
    bool recipe_is_stored;
    int sp_lag;
} Stretch;

typedef struct TraceState {
    /* If not 0, this describes the flags in place of QEMU's own globals. */
    uint64_t recipe;
    /* A run of pushes and pops adds this to RSP at its end. */
    int sp_lag;
    /* For use within one instruction that has no labels. */
    TCGv scratch[3];
    int side_exit_count;
    SideExit side_exits[MAX_SIDE_EXITS];
    bool has_gate;
    /* If set, the decoder only describes this instruction of this region. */
    struct Insn *insn;
    const struct Region *region;
    vaddr fetch_limit;          /* below this its bytes need no checks */
    int stretch_count;
    Stretch stretches[MAX_STRETCHES];
} TraceState;

#define region_may_fetch(s, size) ((s)->pc + (size) <= (s)->trace.fetch_limit)
#define region_fetch(s, size) \
    ldn_le_p((void *)(((s)->pc += (size)) - (size)), size)

struct X86DecodedInsn;
static void region_describe(DisasContext *s, struct X86DecodedInsn *decode);
static void gen_settle_state(DisasContext *s);
static void gen_linked_jump(DisasContext *s, vaddr target);

/* Each of these ends a path through the block. */
static void gen_guest_jump(DisasContext *s, TCGv target);
static void gen_guest_call(DisasContext *s, TCGv target, vaddr return_pc);
static void gen_guest_return(DisasContext *s, int popped_bytes);
