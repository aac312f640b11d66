/*
 * The first thread's stack, whose size follows RLIMIT_STACK
 *
 * The stack does not grow on demand. As much as the limit allows is accessible,
 * at the top of a larger reservation.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/units.h"
#include "linux-user/limits/limits.h"
#include "linux-user/limits/stack.h"
#include "exec/page-protection.h"
#include "user-mmap.h"

#define ROOM_TO_GROW (1 * GiB)
#define SMALLEST (128 * KiB)

static bool is_fixed;
static abi_ulong bottom, top;
static int protection;

void stack_size_is_fixed(void)
{
    is_fixed = true;
}

static abi_ulong size_for(uint64_t limit)
{
    /* A reservation leaves room for this much at most. */
    uint64_t size = limit == RLIM_INFINITY ? ROOM_TO_GROW : limit;

    return ROUND_UP(MAX(MIN(size, 1 * TiB), SMALLEST),
                    qemu_real_host_page_size());
}

static bool has_room(void)
{
    struct rlimit space;

    return !is_fixed && !reserved_va && !getrlimit(RLIMIT_AS, &space) &&
           space.rlim_cur == RLIM_INFINITY;
}

abi_ulong stack_first_size(abi_ulong qemus_size)
{
    const MemoryLimit *limit = &limits_own()[LIMIT_STACK];

    if (is_fixed || !limit->is_set ||
        (size_for(limit->value.rlim_cur) > qemus_size && !has_room())) {
        return qemus_size;
    }
    return size_for(limit->value.rlim_cur);
}

abi_long stack_map(abi_ulong size, int prot)
{
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    abi_ulong room = size < ROOM_TO_GROW && has_room() ? ROOM_TO_GROW : 0;
    abi_long start = target_mmap(0, room + size, PROT_NONE, flags, -1, 0);

    if (start == -1 || target_mprotect(start + room, size, prot)) {
        return -1;
    }
    bottom = start;
    top = start + room + size;
    protection = prot;
    return start + room;
}

void stack_resize(uint64_t limit)
{
    struct image_info *info = get_task_state(thread_cpu)->info;
    abi_ulong page = qemu_real_host_page_size();
    abi_ulong sp = get_sp_from_cpustate(cpu_env(thread_cpu));
    abi_ulong end = top - MIN(size_for(limit), top - bottom - page);

    if (is_fixed) {
        return;
    }
    /* What is in use stays. Another thread cannot tell how much that is. */
    end = MIN(end, stack_holds(sp) ? (sp & -page) - page : info->stack_limit);
    end = ROUND_UP(MAX(end, bottom + page), page);

    WITH_MMAP_LOCK_GUARD() {
        abi_ulong old = info->stack_limit;

        if (end != old &&
            !target_mprotect(MIN(end, old), MAX(end, old) - MIN(end, old),
                             end < old ? protection : PROT_NONE)) {
            info->stack_limit = end;
        }
    }
}

bool stack_holds(abi_ulong address)
{
    return address >= bottom && address < top;
}
