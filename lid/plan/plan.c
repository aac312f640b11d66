/*
 * Plans: stubs lowered for this host
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "lid/emulator.h"
#include "lid/host/host.h"
#include "lid/plan/plan.h"

typedef struct PlanTable {
    const LidFile *file;
    struct PlanTable *next;
    const LidPlan *plans[];
} PlanTable;

static PlanTable *tables;

static bool passes_unchanged(const LidValue *value, const LidLocation *guest,
                             const LidLocation *host)
{
    switch (value->kind) {
    case LID_VOID:
        return true;
    case LID_UNSIGNED:
    case LID_SIGNED:
    case LID_FLOAT:
    case LID_POINTER:
        return guest->pieces[0].kind != LID_PLACE_STACK &&
               guest->pieces[0].kind == host->pieces[0].kind &&
               guest->pieces[0].index == host->pieces[0].index;
    default:
        return false;
    }
}

/* Few headers mark a format, but it comes just before what it describes. */
static int find_likely_format(const LidPlan *plan)
{
    const LidValue *params = lid_params(plan->file, plan->stub);
    int last = plan->stub->param_count - 1;

    if (last >= 0 && params[last].kind == LID_VA_LIST) {
        last--;
    } else if (!(plan->stub->flags & LID_STUB_VARIADIC)) {
        return -1;
    }
    return last >= 0 && params[last].kind == LID_POINTER &&
           params[last].flags & LID_VALUE_CONST ? last : -1;
}

static LidPlan *lower(const LidFile *file, const LidStub *stub)
{
    const LidValue *result = lid_result(file, stub);
    LidPlan *plan = g_new(LidPlan, 1);

    *plan = (LidPlan) {
        .file = file,
        .stub = stub,
        .guest.params = g_new(LidLocation, stub->param_count),
        .host.params = g_new(LidLocation, stub->param_count),
        .format = -1,
        .likely_format = -1,
    };
    lid_emulator.guest_abi->lay_out(file, stub, &plan->guest);
    lid_host_abi.lay_out(file, stub, &plan->host);

    plan->is_direct = !(stub->flags & LID_STUB_VARIADIC) &&
        passes_unchanged(result, &plan->guest.result, &plan->host.result);
    for (unsigned i = 0; i < stub->param_count; i++) {
        const LidValue *param = &lid_params(file, stub)[i];

        /* Callers extend a narrow result; on arguments the ABIs disagree. */
        plan->is_direct &= param->size >= 4 &&
                           passes_unchanged(param, &plan->guest.params[i],
                                            &plan->host.params[i]);
        plan->va_lists += param->kind == LID_VA_LIST;
        if (param->flags & LID_VALUE_PRINTF) {
            plan->format = i;
        }
    }
    if (lid_emulator.guest_abi->gprs > lid_host_abi.gprs) {
        plan->likely_format = plan->format >= 0 ? plan->format :
                              find_likely_format(plan);
    }
    return plan;
}

static PlanTable *find_table(const LidFile *file)
{
    PlanTable *table = g_atomic_pointer_get(&tables);

    while (table && table->file != file) {
        table = table->next;
    }
    return table;
}

static const LidPlan *add_plan(const LidFile *file, uint32_t stub)
{
    LID_LOCK_GUARD();
    PlanTable *table = find_table(file);

    if (!table) {
        table = g_malloc0(sizeof(*table) + sizeof(LidPlan *) *
                          lid_file_count(file, LID_TABLE_STUBS));
        table->file = file;
        table->next = tables;
        g_atomic_pointer_set(&tables, table);
    }
    if (!table->plans[stub]) {
        g_atomic_pointer_set(&table->plans[stub],
                             lower(file, &file->stubs[stub]));
    }
    return table->plans[stub];
}

const LidPlan *lid_plan(const LidFile *file, uint32_t stub)
{
    PlanTable *table = find_table(file);
    const LidPlan *plan = NULL;

    if (table) {
        plan = g_atomic_pointer_get(&table->plans[stub]);
    }
    return plan ?: add_plan(file, stub);
}
