/*
 * Code that the program writes over a gated function
 *
 * Such code runs, and native calls come back with the original bytes. A hook
 * that goes on into the original may run the guest's copy of most libraries,
 * but not of a stateful one, nor the guest's free() on host memory. So there a
 * trampoline gets the function's gate, and so does the end of its prologue.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu.h"
#include "user/page-protection.h"
#include "lid/object/module.h"
#include "linux-user/object/guest-object.h"
#include "linux-user/passthrough/hook.h"
#include "tcg/cache/cache.h"

/* How much is watched of code that no symbol gives a size. */
#define UNNAMED_SIZE 16
#define RESOLVED_SIZE 64

typedef struct Search {
    const GuestObject *object;
    GuestCode code;
    GuardedGate found;
} Search;

static bool hooks_are_expected;

void hook_expect(const GuestObject *object)
{
    hooks_are_expected = true;
    tb_cache_drop_range(object->text_start, object->text_end - 1,
                        "its gates may be written over");
    gate_retranslate_object(object);
}

bool hook_may_divert(Gate gate)
{
    GuestObject *object = hooks_are_expected && gate.function ?
                          guest_object_at(gate.function->guest) : NULL;

    return object && object->may_differ;
}

bool hook_is_absent(vaddr pc, const uint8_t *original, size_t size)
{
    return (size <= -(pc | TARGET_PAGE_MASK) ||
            page_check_range(pc, size, PAGE_EXEC)) &&
           !memcmp(g2h_untagged(pc), original, size);
}

static GuestCode file_code(const GuestObject *object, vaddr pc, size_t limit)
{
    GuestCode code = { .address = pc };

    code.bytes = lid_elf_at(object->elf, pc - object->bias, &code.size);
    code.size = MIN(code.size, limit);
    return code;
}

static GuestCode function_code(const GuestObject *object, vaddr pc, Gate gate)
{
    const LidFunction *function = gate.function;

    return file_code(object, pc,
                     !function || function->guest != pc ? RESOLVED_SIZE :
                     function->match.export.size ?: UNNAMED_SIZE);
}

static bool is_stateful(Gate gate)
{
    return gate.kind == GATE_FUNCTION && gate.function->match.symbol &&
           !(lid_function_flags(gate.function) & LID_SYMBOL_EXACT) &&
           gate.function->module->verdict &&
           (gate.function->module->description->library->flags &
            LID_LIBRARY_STATEFUL);
}

static bool must_stay_native(Gate gate)
{
    return gate.kind == GATE_HEAP || is_stateful(gate);
}

/* To reach a change further in, the guest's copy would have to run. */
static GuestCode watched_code(GuestCode code, Gate gate)
{
    if (must_stay_native(gate)) {
        code.size = MIN(code.size,
                        guest_read_prologue(code).length + GUEST_INSN_MAX);
    }
    return code;
}

static bool match_trampoline(vaddr pc, Gate gate, void *opaque)
{
    Search *search = opaque;
    GuestCode function;
    GuestCopy copy;

    if (!must_stay_native(gate)) {
        return false;
    }
    function = function_code(search->object, pc, gate);
    copy = guest_compare_copy(search->code, function);
    if (copy == GUEST_COPY_CONTINUES ||
        (copy == GUEST_COPY_WHOLE && (page_get_flags(pc) & PAGE_EXEC) &&
         !hook_is_absent(pc, function.bytes, function.size))) {
        search->found.gate = gate;
    }
    return search->found.gate.kind;
}

static GuardedGate trampoline_gate(vaddr pc)
{
    Search search = { .code = { g2h_untagged(pc), GUEST_TRAMPOLINE_MAX, pc } };

    if (!page_check_range(pc, search.code.size, PAGE_EXEC)) {
        search.code.size = MIN(search.code.size, -(pc | TARGET_PAGE_MASK));
    }
    QTAILQ_FOREACH(search.object, &guest_objects, next) {
        if (search.object->may_differ && search.object->gate_digest &&
            gate_find(search.object, match_trampoline, &search)) {
            gate_add(pc, (Gate) {
                GATE_TRAMPOLINE, search.found.gate.function
            });
            break;
        }
    }
    return search.found;
}

static bool match_interior(vaddr entry, Gate gate, void *opaque)
{
    Search *search = opaque;
    GuardedGate *found = &search->found;
    vaddr pc = search->code.address, offset = pc - entry;
    GuestCode function;

    if (pc <= entry || !is_stateful(gate)) {
        return false;
    }
    function = function_code(search->object, entry, gate);
    if (offset >= function.size) {
        return false;
    }
    found->prologue = guest_read_prologue(file_code(search->object, entry,
                                                  offset));
    if (found->prologue.length == offset) {
        found->gate = (Gate) { GATE_PAST_PROLOGUE, gate.function };
        function = watched_code(function, gate);
    } else {
        found->gate = (Gate) { GATE_STRAY, gate.function };
        function.size = MIN(function.size, offset + GUEST_INSN_MAX);
    }
    found->original = file_code(search->object, pc, function.size - offset);
    return true;
}

GuardedGate hook_gate_at(vaddr pc)
{
    Gate gate = gate_at(pc);
    Search search = {
        .object = hooks_are_expected ? guest_object_at(pc) : NULL,
        .code.address = pc,
    };

    if (gate.kind == GATE_PLT) {
        /* Without it, the PLT entry leads to the function's own gate. */
        gate.kind = hook_may_divert(gate) ? GATE_NONE : GATE_PLT;
    } else if (hooks_are_expected && !search.object && !gate.kind) {
        return trampoline_gate(pc);
    } else if (search.object && search.object->may_differ) {
        if (!gate.kind) {
            gate_find(search.object, match_interior, &search);
            return search.found;
        }
        search.found.original =
            watched_code(function_code(search.object, pc, gate), gate);
    }
    search.found.gate = gate;
    return search.found;
}
