/*
 * Moving a call's arguments and results from one ABI to the other
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "lid/call/call.h"
#include "lid/call/in-place.h"
#include "lid/call/marshal.h"
#include "lid/call/pointer.h"
#include "lid/plan/varargs.h"

static const LidAbi *abi_of(LidSide side)
{
    return side == LID_HOST ? &lid_host_abi : lid_emulator.guest_abi;
}

static const LidLayout *layout_of(const LidPlan *plan, LidSide side)
{
    return side == LID_HOST ? &plan->host : &plan->guest;
}

static inline __attribute__((always_inline))
void invoke(LidSide side, uintptr_t target, LidRegs *args, LidRegs *results)
{
    if (side == LID_HOST) {
        lid_host_invoke((void *)target, args, results);
    } else {
        lid_call_guest(target, args, results);
    }
}

static uint64_t *word_at(LidRegs *regs, LidPlace place)
{
    switch (place.kind) {
    case LID_PLACE_GPR:
        return &regs->gpr[place.index];
    case LID_PLACE_FPR:
        return &regs->fpr[place.index];
    default:
        return &regs->stack[place.index];
    }
}

static uint64_t extend(const LidValue *value, uint64_t word)
{
    unsigned unused = 64 - 8 * value->size;

    switch (value->kind) {
    case LID_SIGNED:
        return (int64_t)(word << unused) >> unused;
    case LID_UNSIGNED:
        return word << unused >> unused;
    default:
        return word;
    }
}

uint64_t lid_guest_argument(const LidPlan *plan, LidRegs *regs, unsigned index)
{
    return extend(&lid_params(plan->file, plan->stub)[index],
                  *word_at(regs, plan->guest.params[index].pieces[0]));
}

/* Converts a scalar that is on its way to @side. */
static uint64_t convert(const LidFile *file, const LidValue *value,
                        LidSide side, uint64_t word)
{
    switch (value->kind) {
    case LID_CALLBACK:
        return side == LID_HOST ? lid_pointer_to_host(word, file, value->ref) :
                                  lid_pointer_to_guest(word, file, value->ref);
    case LID_SHADOW:
        return side == LID_HOST ? lid_shadow(word, file, value->ref) : word;
    default:
        return extend(value, word);
    }
}

static bool has_piece(const LidLocation *location, unsigned i)
{
    return i < G_N_ELEMENTS(location->pieces) && location->pieces[i].kind;
}

/* Returns an aggregate's bytes, which @buffer collects from registers. */
static void *gather(const LidLocation *location, LidRegs *regs,
                    uint64_t buffer[4])
{
    if (location->by_reference) {
        return (void *)*word_at(regs, location->pieces[0]);
    }
    if (location->pieces[0].kind == LID_PLACE_STACK) {
        return word_at(regs, location->pieces[0]);
    }
    for (unsigned i = 0; has_piece(location, i); i++) {
        memcpy((char *)buffer + i * location->piece_size,
               word_at(regs, location->pieces[i]), location->piece_size);
    }
    return buffer;
}

static void scatter(const LidLocation *location, LidRegs *regs,
                    const void *bytes, size_t size)
{
    /* What is that big lies in memory, where the callee may change it. */
    if (location->by_reference) {
        *word_at(regs, location->pieces[0]) = (uintptr_t)bytes;
        return;
    }
    if (location->pieces[0].kind == LID_PLACE_STACK) {
        memcpy(word_at(regs, location->pieces[0]), bytes, size);
        return;
    }
    for (size_t i = 0, at = 0; has_piece(location, i) && at < size;
         i++, at += location->piece_size) {
        memcpy(word_at(regs, location->pieces[i]), (char *)bytes + at,
               MIN(location->piece_size, size - at));
    }
}

static const char *likely_format(const LidPlan *plan, LidSide side,
                                 LidRegs *regs)
{
    const LidLocation *params = layout_of(plan, !side)->params;
    const char *format =
        lid_format_at(*word_at(regs, params[plan->likely_format].pieces[0]));

    if (format && lid_format_has_long_double(format)) {
        lid_fatal("a long double cannot pass to or from the native %s, for "
                  "the format \"%s\": leave out its LID, %s",
                  lid_current_soname() ?: "library", format, plan->file->path);
    }
    return format;
}

static void move_params(const LidPlan *plan, LidSide side, LidRegs *from,
                        LidRegs *to, const char *format, LidVaRoom *va_rooms,
                        LidSwaps *swaps)
{
    const LidValue *param = lid_params(plan->file, plan->stub);
    const LidLocation *source = layout_of(plan, !side)->params;
    const LidLocation *target = layout_of(plan, side)->params;
    uint64_t buffer[4] LID_UNINITIALIZED, word;

    for (unsigned i = 0; i < plan->stub->param_count;
         i++, param++, source++, target++) {
        if (param->kind == LID_AGGREGATE) {
            scatter(target, to, gather(source, from, buffer), param->size);
            continue;
        }
        word = *word_at(from, source->pieces[0]);
        if (param->kind == LID_IN_PLACE && side == LID_HOST) {
            lid_swap_in(swaps, word, plan->file, param->ref);
        }
        *word_at(to, target->pieces[0]) = param->kind == LID_VA_LIST ?
            lid_va_list_convert(abi_of(!side), word, abi_of(side), format,
                                va_rooms++) :
            convert(plan->file, param, side, word);
    }
}

static void convert_output(const LidFile *file, uint32_t stub, LidSide side,
                           uintptr_t address)
{
    LidValue callback = { .kind = LID_CALLBACK, .ref = stub };
    uint64_t *output = (uint64_t *)address;

    if (lid_emulator.is_readable(address, 8)) {
        uint64_t word = convert(file, &callback, side, *output);

        if (word != *output) {
            *output = word;
        }
    }
}

/* The callee on @side has stored function pointers for its caller. */
static void convert_outputs(const LidPlan *plan, LidSide side, LidRegs *args)
{
    const LidFile *file = plan->file;
    const LidValue *param = lid_params(file, plan->stub);

    for (unsigned i = 0; i < plan->stub->param_count; i++, param++) {
        uintptr_t address;

        if (param->kind != LID_CALLBACK_OUT && param->kind != LID_SHADOW_OUT) {
            continue;
        }
        address = *word_at(args, layout_of(plan, side)->params[i].pieces[0]);
        if (address && param->kind == LID_CALLBACK_OUT) {
            convert_output(file, param->ref, !side, address);
        } else if (address) {
            const LidShadow *shadow = &file->shadows[param->ref];
            const LidSlot *slot = &file->slots[shadow->first_slot];

            for (uint32_t j = 0; j < shadow->slot_count; j++, slot++) {
                convert_output(file, slot->stub, !side, address + slot->offset);
            }
        }
    }
}

static bool returns_in_memory(const LidPlan *plan, LidSide side)
{
    return layout_of(plan, side)->result.pieces[0].kind == LID_PLACE_MEMORY;
}

/* @memory is where either side has or wants a large result. */
static void move_result(const LidPlan *plan, LidSide side, LidRegs *from,
                        LidRegs *to, void *memory)
{
    const LidValue *result = lid_result(plan->file, plan->stub);
    const LidLocation *source = &layout_of(plan, side)->result;
    const LidLocation *target = &layout_of(plan, !side)->result;
    uint64_t buffer[4] LID_UNINITIALIZED;
    void *bytes;

    if (result->kind == LID_VOID) {
        return;
    }
    if (result->kind != LID_AGGREGATE) {
        *word_at(to, target->pieces[0]) = convert(
            plan->file, result, !side, *word_at(from, source->pieces[0]));
        return;
    }
    bytes = returns_in_memory(plan, side) ? memory :
            gather(source, from, buffer);
    if (returns_in_memory(plan, !side)) {
        memmove(memory, bytes, result->size);
        to->gpr[0] = (uintptr_t)memory;
    } else {
        scatter(target, to, bytes, result->size);
    }
}

static void marshal(const LidPlan *plan, LidSide side, uintptr_t target,
                    LidRegs *regs, bool via_va_list)
{
    bool is_variadic = plan->stub->flags & LID_STUB_VARIADIC;
    LidCursor cursor = layout_of(plan, side)->end;
    LidRegs args LID_UNINITIALIZED, results LID_UNINITIALIZED;
    LidVarargs rest LID_UNINITIALIZED;
    LidSwaps swaps LID_UNINITIALIZED;
    LidVaRoom *va_rooms LID_UNINITIALIZED;
    uint64_t small_result[4] LID_UNINITIALIZED;
    void *memory = small_result;
    const char *format = NULL, *likely = NULL;
    size_t slots = cursor.slots;

    if (G_UNLIKELY(plan->likely_format >= 0)) {
        likely = likely_format(plan, side, regs);
    }
    if (is_variadic) {
        if (plan->format >= 0) {
            format = (char *)*word_at(
                regs, layout_of(plan, !side)->params[plan->format].pieces[0]);
        }
        slots += via_va_list ? 1 : lid_varargs_max_slots(format);
    }
    args.stack = g_newa(uint64_t, slots);
    va_rooms = g_newa(LidVaRoom, plan->va_lists + via_va_list);
    swaps.count = 0;
    move_params(plan, side, regs, &args, likely, va_rooms + via_va_list,
                &swaps);

    if (is_variadic) {
        lid_varargs_after(abi_of(!side), regs, layout_of(plan, !side)->end,
                          &rest);
        if (via_va_list) {
            lid_push_integer(abi_of(side), &args, &cursor,
                             lid_va_list_new(abi_of(side), &rest, likely,
                                             va_rooms));
        } else {
            lid_varargs_push(abi_of(side), &args, &cursor, &rest, format);
        }
    }
    args.slots = cursor.slots;

    if (returns_in_memory(plan, !side)) {
        memory = (void *)regs->gpr[abi_of(!side)->result_pointer];
    }
    if (returns_in_memory(plan, side)) {
        args.gpr[abi_of(side)->result_pointer] = (uintptr_t)memory;
    }
    invoke(side, target, &args, &results);
    move_result(plan, side, &results, regs, memory);
    lid_swap_out(&swaps);
    convert_outputs(plan, side, &args);
}

void lid_marshal(const LidPlan *plan, LidSide side, uintptr_t target,
                 LidRegs *regs)
{
    marshal(plan, side, target, regs, false);
}

void lid_marshal_via(const LidPlan *plan, void *target, LidRegs *regs)
{
    marshal(plan, LID_HOST, (uintptr_t)target, regs, true);
}

void lid_marshal_untyped(LidSide side, uintptr_t target, LidRegs *regs)
{
    uint64_t stack[LID_MAX_GPRS + LID_STACK_WINDOW] LID_UNINITIALIZED;
    LidVarargs all LID_UNINITIALIZED;
    LidVaRoom va_room LID_UNINITIALIZED;
    LidRegs args LID_UNINITIALIZED;
    LidCursor cursor = { 0 };

    args.stack = stack;
    lid_varargs_after(abi_of(!side), regs, cursor, &all);
    if (side == LID_HOST) {
        lid_va_list_recognise(&all, &va_room);
    }
    lid_varargs_push(abi_of(side), &args, &cursor, &all, NULL);
    args.slots = cursor.slots;
    invoke(side, target, &args, regs);
}
