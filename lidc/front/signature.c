/*
 * Checking the result and parameters of a function or callback
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>
#include "lidc/front/unit.h"

static bool misapplied(LidcUnit *unit, const LidcAttribute *attribute,
                       const char *needed)
{
    return lidc_error(&unit->log, attribute->name.span, "[%s] needs %s",
                      attribute->name.text, needed);
}

static void set_type(LidcValue *value, const LidcType *type,
                     const LidcItem *item)
{
    unsigned levels = item->pointers.count + item->is_array;
    bool inner_is_const = item->is_array ? item->pointers.is_const
                                         : item->pointers.inner_is_const;

    value->type = type;
    value->stored = (LidValue) {
        .kind = type->kind,
        .align = type->align,
        .float_size = type->float_size,
        .size = type->size,
    };
    if (type->kind == LID_POINTER &&
        (levels == 1 ? item->spec.is_const : inner_is_const)) {
        value->stored.flags = LID_VALUE_CONST;
    }
}

static bool apply_flags(LidcUnit *unit, LidValue *value,
                        const LidcAttributes *attributes)
{
    static const uint8_t pointer_flags[LIDC_ATTRIBUTE_COUNT] = {
        [LIDC_STRING] = LID_VALUE_STRING,
        [LIDC_PATH] = LID_VALUE_STRING | LID_VALUE_PATH,
        [LIDC_PRINTF] = LID_VALUE_STRING | LID_VALUE_PRINTF,
        [LIDC_RANGE] = LID_VALUE_RANGE,
    };

    for (int id = 0; id < LIDC_ATTRIBUTE_COUNT; id++) {
        if (attributes->get[id] && pointer_flags[id]) {
            if (value->kind != LID_POINTER) {
                return misapplied(unit, attributes->get[id], "a pointer");
            }
            value->flags |= pointer_flags[id];
        }
    }
    if (attributes->get[LIDC_FD]) {
        if (!lidc_is_integer(value)) {
            return misapplied(unit, attributes->get[LIDC_FD], "an integer");
        }
        value->flags |= LID_VALUE_FD;
    }
    return true;
}

static bool apply_out(LidcUnit *unit, LidcValue *value, const LidcItem *item,
                      const LidcAttribute *attribute)
{
    static const char needed[] = "a pointer to a number, pointer or callback";
    LidValue *stored = &value->stored;

    if (stored->kind != LID_POINTER) {
        return misapplied(unit, attribute, needed);
    }
    value->type = lidc_target_of(unit, item);
    if (!value->type) {
        return false;
    }
    switch (value->type->kind) {
    case LID_VOID:
    case LID_AGGREGATE:
        return misapplied(unit, attribute, needed);
    case LID_CALLBACK:
        stored->kind = LID_CALLBACK_OUT;
        return true;
    default:
        stored->flags |= LID_VALUE_OUT;
        stored->ref = value->type->size;
        stored->float_size = value->type->float_size;
        return true;
    }
}

static const LidcType *parameter_type(LidcUnit *unit, const LidcItem *item)
{
    LidcItem decayed = *item;
    const LidcType *type;

    decayed.pointers.count += item->is_array;
    type = lidc_type_of(unit, &decayed);
    if (type && type->kind == LID_VOID) {
        lidc_error(&unit->log, item->spec.span,
                   "a parameter cannot have type 'void'");
        return NULL;
    }
    return type;
}

static bool check_parameter(LidcUnit *unit, LidcValue *value,
                            const LidcItem *item, bool is_variadic,
                            LidcName *range)
{
    LidcAttributes attributes = lidc_check_attributes(
        &unit->log, item->attributes, LIDC_ON_PARAMETER);
    const LidcAttribute *const *get = attributes.get;
    const LidcType *type = parameter_type(unit, item);

    value->name = item->name;
    if (!type) {
        return false;
    }
    set_type(value, type, item);
    if (get[LIDC_RANGE]) {
        *range = get[LIDC_RANGE]->argument;
    }
    if (get[LIDC_PRINTF] && !is_variadic) {
        return misapplied(unit, get[LIDC_PRINTF], "a function with '...'");
    }
    if (get[LIDC_OUT] && (get[LIDC_RANGE] || get[LIDC_PRINTF] ||
                          get[LIDC_IN_PLACE] ||
                          value->stored.flags & LID_VALUE_CONST)) {
        return misapplied(unit, get[LIDC_OUT], "a writable pointer to one "
                          "result");
    }
    if (get[LIDC_IN_PLACE] && value->stored.flags & LID_VALUE_CONST) {
        return misapplied(unit, get[LIDC_IN_PLACE], "a writable pointer");
    }
    if (get[LIDC_SHADOW] || get[LIDC_IN_PLACE]) {
        value->type = lidc_table_of(unit, item,
                                    get[LIDC_SHADOW] ?: get[LIDC_IN_PLACE]);
        if (!value->type) {
            return false;
        }
        value->stored.kind = get[LIDC_IN_PLACE] ? LID_IN_PLACE :
                             get[LIDC_OUT] ? LID_SHADOW_OUT : LID_SHADOW;
    } else if (get[LIDC_OUT] && !apply_out(unit, value, item, get[LIDC_OUT])) {
        return false;
    }
    return apply_flags(unit, &value->stored, &attributes);
}

static bool check_result(LidcUnit *unit, LidcValue *value,
                         const LidcItem *function,
                         const LidcAttributes *attributes)
{
    const LidcType *type = lidc_result_of(unit, function);

    if (!type) {
        return false;
    }
    if (type->kind == LID_VA_LIST) {
        return lidc_error(&unit->log, function->spec.span,
                          "a va_list can only be a parameter");
    }
    if (type->size > LID_MAX_STACK_BYTES) {
        return lidc_error(&unit->log, function->spec.span, "a result is "
                          "limited to %d bytes", LID_MAX_STACK_BYTES);
    }
    set_type(value, type, function);
    return apply_flags(unit, &value->stored, attributes);
}

static int find_param(const LidcSignature *signature, const char *name)
{
    for (int i = 0; i < signature->stored.param_count; i++) {
        if (!g_strcmp0(signature->values[i + 1].name.text, name)) {
            return i;
        }
    }
    return -1;
}

int lidc_find_integer_param(LidcUnit *unit, const LidcSignature *signature,
                            LidcName name)
{
    int index = find_param(signature, name.text);

    if (index < 0 || !lidc_is_integer(&signature->values[index + 1].stored)) {
        lidc_error(&unit->log, name.span,
                   "no integer parameter is called '%s'", name.text);
        return -1;
    }
    return index;
}

static bool is_void_list(LidcList params)
{
    const LidcItem *only = params.first;

    return params.count == 1 && only->spec.kind == LIDC_SPEC_NAME &&
           !strcmp(only->spec.name, "void") && !only->pointers.count &&
           !only->name.text && !only->is_array && !only->is_function &&
           !only->attributes.count;
}

static bool check_parameters(LidcUnit *unit, LidcSignature *signature,
                             LidcList params, bool is_variadic)
{
    LidcName ranges[LID_MAX_PARAMS];
    bool valid = true;

    LIDC_FOREACH(LidcItem, item, params) {
        int index = signature->stored.param_count;

        if (item->name.text && find_param(signature, item->name.text) >= 0) {
            valid = lidc_error(&unit->log, item->name.span, "another parameter "
                               "is called '%s'", item->name.text);
        }
        valid &= check_parameter(unit, &signature->values[index + 1], item,
                                 is_variadic, &ranges[index]);
        signature->stored.param_count++;
    }
    for (int i = 0; valid && i < params.count; i++) {
        LidValue *value = &signature->values[i + 1].stored;

        if (value->flags & LID_VALUE_RANGE) {
            int size = lidc_find_integer_param(unit, signature, ranges[i]);

            value->ref = size;
            valid = size >= 0;
        }
    }
    return valid;
}

const LidcSignature *lidc_signature_of(LidcUnit *unit, const LidcItem *function,
                                       const LidcAttributes *attributes)
{
    LidcList params = is_void_list(function->params) ? (LidcList) { }
                                                     : function->params;
    LidcSignature *signature;
    bool valid;

    if (params.count > LID_MAX_PARAMS) {
        lidc_error(&unit->log, function->name.span,
                   "a function is limited to %d parameters", LID_MAX_PARAMS);
        return NULL;
    }
    signature = lidc_alloc(unit, sizeof(*signature) +
                                 (params.count + 1) * sizeof(LidcValue));
    signature->stored.flags = function->is_variadic ? LID_STUB_VARIADIC : 0;
    valid = check_result(unit, &signature->values[0], function, attributes);
    valid &= check_parameters(unit, signature, params, function->is_variadic);
    if (!valid) {
        return NULL;
    }

    for (int i = 0; i <= params.count; i++) {
        signature->depth = MAX(signature->depth,
                               signature->values[i].type->depth);
    }
    lidc_classify(signature);
    if (signature->stored.stack_size > LID_MAX_STACK_BYTES) {
        lidc_error(&unit->log, function->name.span, "arguments are limited to "
                   "%d bytes of stack", LID_MAX_STACK_BYTES);
        return NULL;
    }
    return signature;
}
