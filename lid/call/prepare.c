/*
 * Choosing how a native function is called
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "lid/call/marshal.h"
#include "lid/call/mirror.h"
#include "lid/call/prepare.h"
#include "lid/host/host.h"
#include "lid/object/module.h"

static void run_untyped(LidFunction *function, LidRegs *regs)
{
    lid_marshal_untyped(LID_HOST, (uintptr_t)function->host, regs);
}

static void run_marshalled(LidFunction *function, LidRegs *regs)
{
    lid_marshal(function->plan, LID_HOST, (uintptr_t)function->host, regs);
}

static void run_via(LidFunction *function, LidRegs *regs)
{
    lid_marshal_via(function->plan, function->host, regs);
}

static void run_unsupported(LidFunction *function, LidRegs *regs)
{
    lid_fatal("%s of %s cannot run natively: leave out its LID, %s",
              function->match.export.name,
              lid_soname(&function->usage->description),
              function->usage->description.file->path);
}

static void run_mirrored(LidFunction *function, LidRegs *regs)
{
    lid_mirrors_update(function->module);
    if (function->run_unmirrored) {
        function->run_unmirrored(function, regs);
    } else {
        regs->slots = 0;
        lid_host_invoke(function->host, regs, regs);
    }
    lid_mirrors_update(function->module);
}

static bool takes_va_list(const LidFunction *function)
{
    return function->match.symbol && function->match.symbol->via &&
           (function->plan->stub->flags & LID_STUB_VARIADIC);
}

static void run_by_case(LidFunction *function, LidRegs *regs)
{
    const LidSymbol *symbol = function->match.symbol;
    const LidFile *file = function->plan->file;
    const LidPlan *plan = function->plan;

    if (takes_va_list(function)) {
        run_via(function, regs);
        return;
    }
    for (uint32_t i = 0; i < symbol->case_count; i++) {
        const LidCase *each = &file->cases[symbol->first_case + i];

        if (lid_guest_argument(plan, regs, each->param) == each->value) {
            plan = lid_plan(file, each->stub);
            break;
        }
    }
    lid_marshal(plan, LID_HOST, (uintptr_t)function->host, regs);
}

/* Returns false if the function has a shape that lid_call_exact() lacks. */
static bool describe_exact(LidFunction *function)
{
    const LidPlan *plan = function->plan;
    const LidValue *param = lid_params(plan->file, plan->stub);
    const LidValue *result = lid_result(plan->file, plan->stub);

    if (!plan->is_direct ||
        plan->stub->gpr_count > G_N_ELEMENTS(function->shape.outputs) ||
        plan->stub->fpr_count > G_N_ELEMENTS(function->shape.floats)) {
        return false;
    }
    for (unsigned i = 0; i < plan->stub->param_count; i++, param++) {
        if (param->kind == LID_FLOAT) {
            function->shape.floats[param->guest[0].index] = param->size;
        } else if (param->kind == LID_POINTER) {
            if (!(param->flags & LID_VALUE_OUT) ||
                (param->ref != 4 && param->ref != 8)) {
                return false;
            }
            function->shape.outputs[param->guest[0].index] = param->ref;
        }
    }
    function->has_exp_ties = lid_function_flags(function) & LID_SYMBOL_EXP_TIES;
    function->shape.result = result->kind == LID_FLOAT ? result->size : 0;
    return result->kind == LID_FLOAT || result->kind == LID_VOID;
}

static LidPath choose_path(LidFunction *function)
{
    uint32_t flags = lid_function_flags(function);
    const LidPlan *plan = function->plan;

    function->has_floats = !plan || !plan->is_direct || plan->stub->fpr_count ||
                           lid_result(plan->file, plan->stub)->kind ==
                           LID_FLOAT ||
                           (function->match.symbol &&
                            function->match.symbol->case_count);
    if (!plan) {
        function->run = run_untyped;
    } else if (flags & LID_SYMBOL_EXACT) {
        return describe_exact(function) ? LID_PATH_EXACT : LID_PATH_GUEST;
    } else if (function->match.symbol && function->match.symbol->case_count) {
        function->run = run_by_case;
    } else if (takes_va_list(function)) {
        function->run = run_via;
    } else if (!plan->is_direct) {
        function->run = run_marshalled;
    } else if (flags & (LID_SYMBOL_LEAF | LID_SYMBOL_PURE)) {
        return LID_PATH_LEAF;
    }
    if (function->module && function->module->mirrors) {
        function->run_unmirrored = function->run;
        function->run = run_mirrored;
    }
    return LID_PATH_FULL;
}

void lid_function_prepare(LidFunction *function)
{
    const LidSymbol *symbol = function->match.symbol;

    if (function->module && function->module->finish_binding) {
        function->module->finish_binding(function->module);
    }
    if (function->path) {
        return;
    }
    function->observed = function->usage &&
                         (lid_emulator.counting || lid_emulator.log);
    if (lid_function_flags(function) & LID_SYMBOL_UNSUPPORTED) {
        function->run = run_unsupported;
        function->path = LID_PATH_FULL;
        return;
    }
    if (symbol) {
        const LidFile *file = function->usage->description.file;

        function->plan = lid_plan(file, symbol->stub);
        function->host = lid_verdict_resolve(function->module->verdict, file,
                                             &function->match);
    }
    function->path = function->host ? choose_path(function) : LID_PATH_GUEST;
}

bool lid_function_may_be_plain(const LidFunction *function)
{
    const LidSymbol *symbol = function->match.symbol;

    return symbol && !symbol->via &&
           !(symbol->flags & (LID_SYMBOL_UNSUPPORTED | LID_SYMBOL_EXACT));
}

bool lid_function_is_plain(LidFunction *function)
{
    lid_function_prepare(function);
    return function->host && lid_function_may_be_plain(function);
}

void lid_function_observe(LidFunction *function)
{
    const LidSymbol *symbol = function->match.symbol;
    LidUsage *usage = function->usage;
    const LidDescription *description = &usage->description;
    int saved_errno = errno;

    if (symbol && usage->calls) {
        lid_count(&usage->calls[symbol - description->file->symbols -
                                description->library->first_symbol], 1);
    } else {
        lid_count(&usage->unnamed_calls, 1);
    }
    if (symbol) {
        lid_log("call %s in %s", function->match.export.name,
                lid_soname(description));
    } else {
        lid_log("call %p in %s", function->host, lid_soname(description));
    }
    errno = saved_errno;
}

bool lid_function_ranges(const LidFunction *function, unsigned *written,
                         unsigned *read, unsigned *size)
{
    const LidPlan *plan = function->plan;
    const LidValue *params = lid_params(plan->file, plan->stub);
    const LidValue *output = NULL, *input = NULL;

    for (unsigned i = 0; i < plan->stub->param_count; i++) {
        if (params[i].flags & LID_VALUE_RANGE) {
            *(params[i].flags & LID_VALUE_CONST ? &input : &output) =
                &params[i];
        }
    }
    if (!output || !input || output->ref != input->ref) {
        return false;
    }
    *written = output->guest[0].index;
    *read = input->guest[0].index;
    *size = params[output->ref].guest[0].index;
    return true;
}
