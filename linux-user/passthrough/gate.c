/*
 * Gates: guest addresses whose block starts with code of ours
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu.h"
#include "exec/exec-all.h"
#include "user/page-protection.h"
#include "lid/call/closure.h"
#include "lid/call/host-function.h"
#include "lid/object/host-object.h"
#include "linux-user/guest/machine.h"
#include "linux-user/object/guest-object.h"
#include "linux-user/passthrough/gate.h"
#include "tcg/cache/cache.h"

static GHashTable *gates;

static Gate *stored(vaddr pc)
{
    return g_hash_table_lookup(gates, (void *)pc);
}

static void store(vaddr pc, Gate gate)
{
    g_hash_table_insert(gates, (void *)pc, g_memdup2(&gate, sizeof(gate)));
}

/* These are stored only to be removed: their code may have changed. */
static bool is_recognised_by_code(const Gate *gate)
{
    return gate->kind == GATE_PLT || gate->kind == GATE_TRAMPOLINE;
}

/* Of aliases, the one with the most general contract gets the gate. */
static int generality(const LidFunction *function)
{
    uint32_t flags = lid_function_flags(function);

    if (!function->match.symbol || (flags & LID_SYMBOL_UNSUPPORTED)) {
        return 0;
    }
    return 1 + function->match.export.is_default +
           2 * !!function->match.symbol->via +
           4 * !(flags & (LID_SYMBOL_LEAF | LID_SYMBOL_PURE));
}

static bool is_improvement(vaddr pc, const LidFunction *function)
{
    Gate *old = stored(pc);

    return !old || !function || is_recognised_by_code(old) ||
           (old->function && generality(function) > generality(old->function));
}

void gate_add(vaddr pc, Gate gate)
{
    if (!gates) {
        gates = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    }
    if (is_improvement(pc, gate.function)) {
        store(pc, gate);
    }
}

void gate_add_resolved(vaddr resolver, vaddr pc)
{
    Gate *gate = stored(resolver);

    if (!gate || gate->kind != GATE_RESOLVER ||
        guest_object_at(pc) != guest_object_at(resolver)) {
        return;
    }
    gate->function->entry = pc;
    if (is_improvement(pc, gate->function)) {
        store(pc, (Gate) { GATE_FUNCTION, gate->function });
        tb_invalidate_phys_range(pc, pc);
        tb_cache_hide(pc);
    }
}

static LidFunction *function_at(vaddr pc, bool or_resolver)
{
    Gate *gate = stored(pc);

    return gate && (gate->kind == GATE_FUNCTION ||
                    (or_resolver && gate->kind == GATE_RESOLVER)) ?
           gate->function : NULL;
}

/* Guesses what lazy binding will put in a slot. The gate's guard checks. */
static LidFunction *expected_function(const GuestObject *object, vaddr slot)
{
    LidElfImport import;
    LidElfSymbol symbol;
    GuestObject *each;
    size_t cursor = 0;

    /* Linkers list the PLT's relocations in the order of their slots. */
    if (!lid_elf_next_import(object->elf, &cursor, &import)) {
        return NULL;
    }
    cursor = (slot - object->bias - import.slot) / 8;
    if (!lid_elf_next_import(object->elf, &cursor, &import)) {
        return NULL;
    }
    QTAILQ_FOREACH(each, &guest_objects, next) {
        if (each->module && each->module->function_count &&
            lid_elf_find(each->elf, import.name, &symbol)) {
            return function_at(each->bias + symbol.address, true);
        }
    }
    return NULL;
}

static Gate plt_gate(const GuestObject *object, vaddr pc)
{
    LidFunction *function;
    vaddr slot, target;

    if (!page_check_range(pc, guest_machine->plt_entry_size, PAGE_READ)) {
        return (Gate) { GATE_NONE };
    }
    slot = guest_machine->plt_slot(g2h_untagged(pc), pc);
    if (!slot || !page_check_range(slot, 8, PAGE_READ)) {
        return (Gate) { GATE_NONE };
    }
    target = ldq_le_p(g2h_untagged(slot));
    function = function_at(target, false);
    if (!function && guest_object_at(target) == object) {
        function = expected_function(object, slot);
    }
    return (Gate) { function ? GATE_PLT : GATE_NONE, function, slot };
}

static Gate host_gate(vaddr pc)
{
    const LidClosure *closure = lid_closure_at(pc);
    LidFunction *function;

    if (closure && closure->guest) {
        return (Gate) { GATE_CLOSURE, NULL, closure->guest };
    }
    function = lid_host_function(pc, NULL);
    return (Gate) { function ? GATE_FUNCTION : GATE_NONE, function };
}

Gate gate_at(vaddr pc)
{
    Gate gate = { GATE_NONE }, *known = gates ? stored(pc) : &gate;
    GuestObject *object;

    if (known && !is_recognised_by_code(known)) {
        return *known;
    }
    object = guest_object_at(pc);
    if (object) {
        gate = plt_gate(object, pc);
    } else if (lid_host_is_visible) {
        gate = host_gate(pc);
    }
    if (gate.kind) {
        store(pc, gate);
    }
    return gate;
}

bool gate_is_known_at(vaddr pc)
{
    return gates && stored(pc) && gate_is_at(pc);
}

bool gate_is_at(vaddr pc)
{
    return gate_at(pc).kind;
}

bool gate_find(const GuestObject *object,
               bool (*visit)(vaddr pc, Gate gate, void *opaque), void *opaque)
{
    GHashTableIter iterator;
    void *pc, *gate;

    g_hash_table_iter_init(&iterator, gates);
    while (g_hash_table_iter_next(&iterator, &pc, &gate)) {
        if ((vaddr)pc >= object->text_start && (vaddr)pc < object->text_end &&
            visit((vaddr)pc, *(Gate *)gate, opaque)) {
            return true;
        }
    }
    return false;
}

void gate_remove(vaddr start, vaddr end, const LidModule *module)
{
    GHashTableIter iterator;
    void *key, *value;

    if (!gates) {
        return;
    }
    g_hash_table_iter_init(&iterator, gates);
    while (g_hash_table_iter_next(&iterator, &key, &value)) {
        const Gate *gate = value;
        vaddr pc = (vaddr)key;

        if (pc >= start && pc < end) {
            g_hash_table_iter_remove(&iterator);
        } else if (module && gate->function &&
                   gate->function->module == module) {
            g_hash_table_iter_remove(&iterator);
            tb_invalidate_phys_range(pc, pc);
        }
    }
    tb_invalidate_phys_range(start, end - 1);
}

void gate_retranslate(GateKind kind)
{
    GHashTableIter iterator;
    void *pc, *gate;

    g_hash_table_iter_init(&iterator, gates);
    while (g_hash_table_iter_next(&iterator, &pc, &gate)) {
        if (((Gate *)gate)->kind == kind) {
            tb_invalidate_phys_range((vaddr)pc, (vaddr)pc);
        }
    }
}

void gate_retranslate_object(const GuestObject *object)
{
    GHashTableIter iterator;
    void *pc, *value;

    g_hash_table_iter_init(&iterator, gates);
    while (g_hash_table_iter_next(&iterator, &pc, &value)) {
        const Gate *gate = value;

        if (gate->kind == GATE_PLT &&
            gate->function->module == object->module) {
            tb_invalidate_phys_range((vaddr)pc, (vaddr)pc);
        }
    }
    tb_invalidate_phys_range(object->text_start, object->text_end - 1);
}
