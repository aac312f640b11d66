/*
 * Checking that the records of a compiled LID are safe to use
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>
#include "lid/format/verify.h"

#define RESULT_REGISTERS 2
#define NO_STUB (LID_SYMBOL_VARIABLE | LID_SYMBOL_GUEST | \
                 LID_SYMBOL_UNSUPPORTED | LID_SYMBOL_VETO)

static bool has_range(const LidFile *file, LidTableId table, uint32_t first,
                      uint32_t count)
{
    return (uint64_t)first + count <= lid_file_count(file, table);
}

static bool has(const LidFile *file, LidTableId table, uint32_t index)
{
    return index < lid_file_count(file, table);
}

/* Unlike a look at the table's last byte, this stays on the first page. */
static bool has_whole_string(const LidFile *file, uint32_t offset)
{
    uint32_t size = lid_file_count(file, LID_TABLE_STRINGS);

    return offset < size && memchr(file->strings + offset, 0, size - offset);
}

const char *lid_verify_libraries(const LidFile *file)
{
    for (uint32_t i = 0; has(file, LID_TABLE_LIBRARIES, i); i++) {
        const LidLibrary *library = &file->libraries[i];

        if (!has_whole_string(file, library->soname) ||
            !has_whole_string(file, library->group) ||
            !has_whole_string(file, library->package) ||
            !has_range(file, LID_TABLE_SYMBOLS, library->first_symbol,
                       library->symbol_count) ||
            (library->version_symbol != LID_NONE &&
             !has(file, LID_TABLE_SYMBOLS, library->version_symbol))) {
            return "library";
        }
    }
    for (uint32_t i = 0; has(file, LID_TABLE_ALIASES, i); i++) {
        if (!has_whole_string(file, file->aliases[i].soname) ||
            !has(file, LID_TABLE_LIBRARIES, file->aliases[i].library)) {
            return "alias";
        }
    }
    return NULL;
}

static bool is_integer(const LidValue *value)
{
    return value->kind == LID_SIGNED || value->kind == LID_UNSIGNED;
}

static bool is_scalar_size(uint32_t size)
{
    return size == 1 || size == 2 || size == 4 || size == 8;
}

static bool shape_is_valid(const LidValue *value, bool is_result)
{
    uint32_t size = value->size;

    if (!is_scalar_size(value->align) || size % value->align ||
        (value->float_size && value->float_size != 4 &&
         value->float_size != 8)) {
        return false;
    }
    switch (value->kind) {
    case LID_VOID:
        return is_result && !size && !value->float_size;
    case LID_UNSIGNED:
    case LID_SIGNED:
        return is_scalar_size(size) && !value->float_size;
    case LID_FLOAT:
        return size && size == value->float_size;
    case LID_AGGREGATE:
        return size && size <= LID_MAX_STACK_BYTES &&
               (!value->float_size || size % value->float_size == 0);
    case LID_POINTER:
        return size == 8 && (!value->float_size ||
                             (value->flags & LID_VALUE_OUT &&
                              value->float_size == value->ref));
    case LID_CALLBACK:
        return size == 8 && !value->float_size;
    case LID_VA_LIST:
    case LID_CALLBACK_OUT:
    case LID_SHADOW:
    case LID_SHADOW_OUT:
    case LID_IN_PLACE:
        return !is_result && size == 8 && !value->float_size;
    default:
        return false;
    }
}

static bool flags_are_valid(const LidFile *file, const LidStub *stub,
                            const LidValue *value, bool is_result)
{
    unsigned flags = value->flags;

    if (flags & (LID_VALUE_RANGE | LID_VALUE_OUT | LID_VALUE_PRINTF) &&
        (is_result || value->kind != LID_POINTER)) {
        return false;
    }
    if (flags & (LID_VALUE_STRING | LID_VALUE_PATH) &&
        value->kind != LID_POINTER) {
        return false;
    }
    if (flags & LID_VALUE_RANGE) {
        return !(flags & LID_VALUE_OUT) && value->ref < stub->param_count &&
               is_integer(&lid_params(file, stub)[value->ref]);
    }
    return !(flags & LID_VALUE_OUT) || is_scalar_size(value->ref);
}

/* Places must be handed out in order, as the ABI does: @used counts them. */
static bool places_are_valid(const LidValue *value, bool is_result,
                             LidStub *used)
{
    const LidPlace *place = value->guest;
    uint32_t words = (value->size + 7) / 8;

    if (place->kind == LID_PLACE_MEMORY) {
        return is_result && words > 2 && !place->index &&
               place[1].kind == LID_PLACE_NONE;
    }
    if (place->kind == LID_PLACE_STACK) {
        used->stack_size += words * 8;
        return !is_result && place[1].kind == LID_PLACE_NONE &&
               (place->index + words) * 8 == used->stack_size;
    }
    for (int i = 0; i < 2; i++, place++) {
        bool valid;

        if (i >= words) {
            valid = place->kind == LID_PLACE_NONE && !place->index;
        } else if (place->kind == LID_PLACE_GPR) {
            valid = !(value->float_size && value->kind != LID_POINTER) &&
                    place->index == used->gpr_count++;
        } else {
            valid = place->kind == LID_PLACE_FPR &&
                    (value->kind == LID_FLOAT ||
                     value->kind == LID_AGGREGATE) &&
                    place->index == used->fpr_count++;
        }
        if (!valid) {
            return false;
        }
    }
    return words <= RESULT_REGISTERS;
}

/* Records in @depths that stub @user refers to stub @used. */
static bool nest(uint8_t *depths, uint32_t user, uint32_t used)
{
    if (used >= user || depths[used] >= LID_MAX_NESTING) {
        return false;
    }
    depths[user] = MAX(depths[user], depths[used] + 1);
    return true;
}

static bool nest_shadow(const LidFile *file, uint8_t *depths, uint32_t user,
                        uint32_t index, bool in_place)
{
    if (!has(file, LID_TABLE_SHADOWS, index)) {
        return false;
    }
    for (uint32_t i = 0; i < file->shadows[index].slot_count; i++) {
        uint32_t used = file->slots[file->shadows[index].first_slot + i].stub;

        if (used & LID_SLOT_SHADOW
            ? !in_place || !nest_shadow(file, depths, user,
                                        used & ~LID_SLOT_SHADOW, false)
            : !nest(depths, user, used)) {
            return false;
        }
    }
    return true;
}

static bool ref_is_valid(const LidFile *file, uint32_t stub,
                         const LidValue *value, uint8_t *depths)
{
    if (value->kind == LID_CALLBACK || value->kind == LID_CALLBACK_OUT) {
        return nest(depths, stub, value->ref);
    }
    return !lid_has_shadow(value) ||
           nest_shadow(file, depths, stub, value->ref,
                       value->kind == LID_IN_PLACE);
}

static bool stub_is_valid(const LidFile *file, uint32_t index, uint8_t *depths)
{
    const LidStub *stub = &file->stubs[index];
    LidStub used = { 0 };

    if (stub->param_count > LID_MAX_PARAMS ||
        !has_range(file, LID_TABLE_VALUES, stub->first_value,
                   stub->param_count + 1)) {
        return false;
    }
    for (int i = 0; i <= stub->param_count; i++) {
        const LidValue *value = lid_result(file, stub) + i;

        if (!shape_is_valid(value, i == 0) ||
            !flags_are_valid(file, stub, value, i == 0) ||
            !places_are_valid(value, i == 0, &used) ||
            !ref_is_valid(file, index, value, depths)) {
            return false;
        }
        if (i == 0) {
            used.gpr_count = value->guest[0].kind == LID_PLACE_MEMORY;
            used.fpr_count = 0;
        }
    }
    return stub->gpr_count == used.gpr_count &&
           stub->fpr_count == used.fpr_count &&
           stub->stack_size == used.stack_size &&
           used.gpr_count <= LID_GUEST_GPRS &&
           used.fpr_count <= LID_GUEST_FPRS &&
           used.stack_size <= LID_MAX_STACK_BYTES;
}

static bool shadow_is_valid(const LidFile *file, const LidShadow *shadow)
{
    uint32_t end = 0;

    if (shadow->size < 8 || shadow->size > LID_MAX_STRUCT_BYTES ||
        !has_range(file, LID_TABLE_SLOTS, shadow->first_slot,
                   shadow->slot_count)) {
        return false;
    }
    for (uint32_t i = 0; i < shadow->slot_count; i++) {
        const LidSlot *slot = &file->slots[shadow->first_slot + i];

        if (slot->offset % 8 || slot->offset < end ||
            slot->offset > shadow->size - 8) {
            return false;
        }
        end = slot->offset + 8;
    }
    return true;
}

static bool case_is_valid(const LidFile *file, const LidStub *general,
                          const LidCase *special)
{
    return has(file, LID_TABLE_STUBS, special->stub) &&
           special->param < general->param_count &&
           special->param < file->stubs[special->stub].param_count &&
           is_integer(&lid_params(file, general)[special->param]);
}

static bool symbol_is_valid(const LidFile *file, uint32_t index)
{
    const LidSymbol *symbol = &file->symbols[index];

    if (!has(file, LID_TABLE_STRINGS, symbol->name) ||
        !has(file, LID_TABLE_STRINGS, symbol->version) ||
        !has(file, LID_TABLE_STRINGS, symbol->via) ||
        !has_range(file, LID_TABLE_CASES, symbol->first_case,
                   symbol->case_count) ||
        (symbol->next != LID_NONE &&
         (symbol->next <= index ||
          !has(file, LID_TABLE_SYMBOLS, symbol->next)))) {
        return false;
    }
    if (symbol->flags & LID_SYMBOL_MIRROR) {
        return has(file, LID_TABLE_STUBS, symbol->stub) &&
               !symbol->case_count &&
               symbol->flags == (LID_SYMBOL_VARIABLE | LID_SYMBOL_MIRROR);
    }
    if (symbol->flags & NO_STUB) {
        return symbol->stub == LID_NONE && !symbol->case_count &&
               !(symbol->flags & ~NO_STUB);
    }
    if (!has(file, LID_TABLE_STUBS, symbol->stub) ||
        symbol->case_count > LID_MAX_CASES) {
        return false;
    }
    for (uint32_t i = 0; i < symbol->case_count; i++) {
        if (!case_is_valid(file, &file->stubs[symbol->stub],
                           &file->cases[symbol->first_case + i])) {
            return false;
        }
    }
    return true;
}

static bool term_is_valid(const LidFile *file, const LidTerm *term)
{
    return term->kind < LID_TERM_KIND_COUNT &&
           has(file, LID_TABLE_STRINGS, term->text) &&
           (term->kind != LID_TERM_NUMBER ||
            (term->number > 0 && term->number <= 16)) &&
           (term->kind != LID_TERM_OUTPUTS ||
            (term->number > 0 && term->number <= LID_GUEST_GPRS));
}

static bool traits_are_valid(const LidFile *file)
{
    for (uint32_t i = 0; has(file, LID_TABLE_TERMS, i); i++) {
        if (!term_is_valid(file, &file->terms[i])) {
            return false;
        }
    }
    for (uint32_t i = 0; has(file, LID_TABLE_TRAITS, i); i++) {
        const LidTrait *trait = &file->traits[i];

        if (!has(file, LID_TABLE_LIBRARIES, trait->library) ||
            !has(file, LID_TABLE_STRINGS, trait->name) ||
            !has_range(file, LID_TABLE_TERMS, trait->first_term,
                       trait->term_count)) {
            return false;
        }
    }
    return true;
}

const char *lid_verify_tables(const LidFile *file)
{
    uint32_t strings = lid_file_count(file, LID_TABLE_STRINGS);
    uint32_t buckets = lid_file_count(file, LID_TABLE_BUCKETS);
    g_autofree uint8_t *depths =
        g_malloc0(lid_file_count(file, LID_TABLE_STUBS));

    if (!strings || file->strings[0] || file->strings[strings - 1]) {
        return "strings";
    }
    if (!buckets || buckets & (buckets - 1)) {
        return "hash table";
    }
    for (uint32_t i = 0; i < buckets; i++) {
        /* LID_NONE wraps to zero. */
        if (file->buckets[i] + 1 > lid_file_count(file, LID_TABLE_SYMBOLS)) {
            return "hash table";
        }
    }
    for (uint32_t i = 0; has(file, LID_TABLE_SHADOWS, i); i++) {
        if (!shadow_is_valid(file, &file->shadows[i])) {
            return "shadow";
        }
    }
    for (uint32_t i = 0; has(file, LID_TABLE_STUBS, i); i++) {
        if (!stub_is_valid(file, i, depths)) {
            return "stub";
        }
    }
    for (uint32_t i = 0; has(file, LID_TABLE_SYMBOLS, i); i++) {
        if (!symbol_is_valid(file, i)) {
            return "symbol";
        }
    }
    return traits_are_valid(file) ? NULL : "trait";
}
