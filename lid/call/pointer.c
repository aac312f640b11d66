/*
 * Function pointers that cross between guest and host
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "lid/call/call.h"
#include "lid/call/host-function.h"
#include "lid/call/marshal.h"
#include "lid/call/pointer.h"
#include "lid/call/prepare.h"

#define RECENT_SIZE 1024
#define SENTINEL_LIMIT 4096

/* What the host gets for one guest address with one signature. */
typedef struct Crossing {
    uintptr_t guest;
    const LidStub *stub;
    uintptr_t host;
    void *closure;
} Crossing;

static GHashTable *crossings;
static Crossing *recent[RECENT_SIZE];   /* read without the lock */
static GHashTable *guest_of_host;       /* for gated functions */
static GHashTable *shadows;

static void count_callback(bool faulted)
{
    if (G_UNLIKELY(lid_emulator.counting) && lid_thread.current) {
        LidUsage *usage = lid_thread.current->function->usage;

        if (usage) {
            lid_count(&usage->callbacks, 1);
            lid_count(&usage->faults, faulted);
        }
    }
}

void lid_untyped_callback(uintptr_t guest, LidRegs *regs)
{
    count_callback(true);
    lid_marshal_untyped(LID_GUEST, guest, regs);
}

static void call_directly(const LidClosure *closure, LidRegs *regs)
{
    count_callback(false);
    regs->slots = 0;
    lid_call_guest(closure->guest, regs, regs);
}

static void call_marshalled(const LidClosure *closure, LidRegs *regs)
{
    count_callback(false);
    lid_marshal(closure->plan, LID_GUEST, closure->guest, regs);
}

static void call_through_slot(const LidClosure *closure, LidRegs *regs)
{
    count_callback(false);
    lid_call_required()->slot = (uintptr_t)closure->data;
    lid_marshal(closure->plan, LID_GUEST, *(uintptr_t *)closure->data, regs);
}

void *lid_pointer_through_slot(uintptr_t slot, const LidPlan *plan)
{
    return lid_closure_new(&(LidClosure) {
        .handler = call_through_slot, .plan = plan, .data = (void *)slot
    });
}

static guint hash_crossing(gconstpointer key)
{
    const Crossing *crossing = key;

    return ((crossing->guest ^ (uintptr_t)crossing->stub) *
            0x9e3779b97f4a7c15ull) >> 40;
}

static gboolean same_crossing(gconstpointer a, gconstpointer b)
{
    const Crossing *x = a, *y = b;

    return x->guest == y->guest && x->stub == y->stub;
}

static void create_tables(void)
{
    if (!crossings) {
        crossings = g_hash_table_new(hash_crossing, same_crossing);
        guest_of_host = g_hash_table_new(NULL, NULL);
        shadows = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    }
}

void lid_pointers_invalidate(void)
{
    if (crossings) {
        for (size_t i = 0; i < RECENT_SIZE; i++) {
            g_atomic_pointer_set(&recent[i], NULL);
        }
        g_hash_table_remove_all(guest_of_host);
    }
}

static uintptr_t cross(const Crossing *key, const LidPlan *plan)
{
    LID_LOCK_GUARD();
    LidFunction *gated;
    Crossing *crossing;

    if (!lid_emulator.is_code(key->guest)) {
        return key->guest;
    }
    create_tables();
    crossing = g_hash_table_lookup(crossings, key);
    if (!crossing) {
        crossing = g_memdup2(key, sizeof(*key));
        g_hash_table_add(crossings, crossing);
    }

    gated = lid_emulator.gated_function(key->guest);
    if (gated && lid_function_is_plain(gated)) {
        crossing->host = (uintptr_t)gated->host;
        g_hash_table_insert(guest_of_host, gated->host, (void *)key->guest);
    } else {
        if (!crossing->closure) {
            crossing->closure = lid_closure_new(&(LidClosure) {
                plan->is_direct ? call_directly : call_marshalled,
                key->guest, plan
            });
        }
        crossing->host = (uintptr_t)crossing->closure;
    }
    g_atomic_pointer_set(&recent[hash_crossing(key) % RECENT_SIZE], crossing);
    return crossing->host;
}

static bool is_sentinel(uintptr_t address)
{
    return address + SENTINEL_LIMIT < 2 * SENTINEL_LIMIT;
}

uintptr_t lid_pointer_to_host(uintptr_t guest, const LidFile *file,
                              uint32_t stub)
{
    Crossing key = { guest, &file->stubs[stub] }, *known;

    if (is_sentinel(guest)) {
        return guest;
    }
    known = g_atomic_pointer_get(&recent[hash_crossing(&key) % RECENT_SIZE]);
    return known && same_crossing(known, &key) ? known->host :
           cross(&key, lid_plan(file, stub));
}

static uintptr_t cross_back(uintptr_t host, const LidPlan *plan)
{
    LID_LOCK_GUARD();
    const LidClosure *closure = lid_closure_at(host);
    LidFunction *function;
    void *original;

    if (closure && closure->guest) {
        return closure->guest;
    }
    create_tables();
    original = g_hash_table_lookup(guest_of_host, (void *)host);
    if (original) {
        return (uintptr_t)original;
    }
    function = lid_host_function(host, plan);
    return function && function->guest ? function->guest : host;
}

uintptr_t lid_pointer_to_guest(uintptr_t host, const LidFile *file,
                               uint32_t stub)
{
    return is_sentinel(host) ? host : cross_back(host, lid_plan(file, stub));
}

uintptr_t lid_shadow(uintptr_t guest, const LidFile *file, uint32_t index)
{
    LID_LOCK_GUARD();
    const LidShadow *shadow = &file->shadows[index];
    const LidSlot *slots = &file->slots[shadow->first_slot];
    g_autoptr(GBytes) bytes = NULL;
    bool changed = false;
    char *copy;

    /* The fault path serves a struct that is shorter than its description. */
    if (is_sentinel(guest) || !lid_emulator.is_readable(guest, shadow->size)) {
        return guest;
    }
    copy = g_memdup2((void *)guest, shadow->size);
    for (uint32_t i = 0; i < shadow->slot_count; i++) {
        uintptr_t before, after;

        memcpy(&before, copy + slots[i].offset, sizeof(before));
        after = lid_pointer_to_host(before, file, slots[i].stub);
        memcpy(copy + slots[i].offset, &after, sizeof(after));
        changed |= after != before;
    }
    bytes = g_bytes_new_take(copy, shadow->size);
    if (!changed) {
        return guest;
    }
    /* Equal structs share a shadow, so memory stays flat. */
    if (!g_hash_table_contains(shadows, bytes)) {
        g_hash_table_add(shadows, g_bytes_ref(bytes));
    }
    return (uintptr_t)g_bytes_get_data(g_hash_table_lookup(shadows, bytes),
                                       NULL);
}
