/*
 * Landlock, which the host's kernel enforces on the whole emulator
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <sys/syscall.h>
#include "linux-user/cache/tb-cache.h"
#include "linux-user/sandbox/landlock.h"
#include "linux-user/task/carried.h"

#define SMALLEST_RULE_SIZE 12

static bool is_in_force;

static void note_ruleset(void)
{
    is_in_force = true;
    tb_cache_stop_saving();
}

bool landlock_is_in_force(void)
{
    return is_in_force;
}

abi_long landlock_create_ruleset(const Call *call)
{
    return get_errno(syscall(SYS_landlock_create_ruleset,
                             call_input(call->arg[0], MIN(call->arg[1], 8u)),
                             call->arg[1], call->arg[2]));
}

abi_long landlock_add_rule(const Call *call)
{
    return get_errno(syscall(SYS_landlock_add_rule, call->arg[0], call->arg[1],
                             call_input(call->arg[2], SMALLEST_RULE_SIZE),
                             call->arg[3]));
}

abi_long landlock_restrict_self(const Call *call)
{
    abi_long result = get_errno(syscall(SYS_landlock_restrict_self,
                                        call->arg[0], call->arg[1]));

    if (!result) {
        note_ruleset();
    }
    return result;
}

void landlock_carry(GPtrArray *command)
{
    if (is_in_force) {
        carried_add(command, "landlock", "on");
    }
}

void landlock_restore(void)
{
    if (carried_take("landlock")) {
        note_ruleset();
    }
}
