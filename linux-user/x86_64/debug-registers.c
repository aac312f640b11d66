/*
 * The debug registers, as a tracer sets them
 *
 * While one is on, the thread runs in single steps. A watchpoint is hit by a
 * step that changes the bytes, so none can be for reading.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <sys/ptrace.h>
#include "linux-user/guest/machine.h"
#include "linux-user/guest/registers.h"
#include "linux-user/task/call.h"
#include "linux-user/x86_64/debug-registers.h"

#define STATUS 6
#define CONTROL 7

static bool is_on(const uint64_t *registers, int index)
{
    return extract64(registers[CONTROL], 2 * index, 2);
}

static int length_of(const uint64_t *registers, int index)
{
    static const uint8_t lengths[] = { 1, 2, 8, 4 };

    return lengths[extract64(registers[CONTROL], DR7_LEN_SHIFT + 4 * index, 2)];
}

static int type_of(const uint64_t *registers, int index)
{
    return extract64(registers[CONTROL], DR7_TYPE_SHIFT + 4 * index, 2);
}

static bool is_possible(const uint64_t *registers, int index)
{
    int type = type_of(registers, index);
    int length = length_of(registers, index);

    return registers[index] >> guest_machine->address_bits == 0 &&
           (!is_on(registers, index) ||
            (type == DR7_TYPE_BP_INST && length == 1) ||
            (type == DR7_TYPE_DATA_WR && registers[index] % length == 0));
}

int debug_register_set(uint64_t *registers, int index, uint64_t value)
{
    if (index >= DR7_MAX_BP && index < STATUS) {
        return -EIO;
    }
    registers[index] = value;
    for (int i = 0; i < DR7_MAX_BP; i++) {
        if (!is_possible(registers, i)) {
            return -EINVAL;
        }
    }
    return 0;
}

static uint64_t watched_bytes(const uint64_t *registers, int index)
{
    uint64_t bytes = 0;

    copy_from_user(&bytes, registers[index],
                   length_of(registers, index));
    return bytes;
}

bool guest_watch_step(CPUX86State *env)
{
    Tracee *tracee = &guest_task(env)->tracee;
    bool is_watching = false;

    for (int i = 0; i < DR7_MAX_BP; i++) {
        if (is_on(tracee->debug_registers, i)) {
            tracee->watched[i] = watched_bytes(tracee->debug_registers, i);
            is_watching = true;
        }
    }
    return is_watching;
}

bool guest_watch_is_hit(CPUX86State *env)
{
    Tracee *tracee = &guest_task(env)->tracee;
    uint64_t *registers = tracee->debug_registers, hits = 0;
    bool is_step = tracee->mode == PTRACE_SINGLESTEP;

    for (int i = 0; i < DR7_MAX_BP; i++) {
        if (is_on(registers, i) &&
            (type_of(registers, i) == DR7_TYPE_BP_INST ?
             env->eip == registers[i] :
             tracee->watched[i] != watched_bytes(registers, i))) {
            hits |= 1 << i;
        }
    }
    if (hits || is_step) {
        registers[STATUS] = DR6_FIXED_1 | hits | (is_step ? DR6_BS : 0);
    }
    return hits;
}
