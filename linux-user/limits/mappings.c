/*
 * Holds the guest's mappings to RLIMIT_AS and RLIMIT_DATA
 *
 * Compare may_expand_vm() in the kernel's mm/mmap.c. Mappings are counted only
 * while a limit is set.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <sys/shm.h>
#include "qemu/units.h"
#include "linux-user/code/checked.h"
#include "linux-user/limits/limits.h"
#include "linux-user/limits/mappings.h"
#include "linux-user/limits/stack.h"
#include "exec/page-protection.h"
#include "user/page-protection.h"

/* How far the stack has grown is not known. This is what it starts with. */
#define STACK_SIZE (132 * KiB)

typedef struct Usage {
    GuestRange range;
    uint64_t total;
    uint64_t private;
    uint64_t data;              /* private and writable */
} Usage;

static bool is_limited(void)
{
    return (limits_in_force(LIMIT_AS) & limits_in_force(LIMIT_DATA)) !=
           RLIM_INFINITY;
}

static int count_region(void *opaque, target_ulong start, target_ulong end,
                        unsigned long flags)
{
    Usage *usage = opaque;

    start = MAX(start, usage->range.start);
    end = MIN(end, usage->range.end);
    if (start < end && !stack_holds(start)) {
        /* Shared mappings are those that have other writers. */
        uint64_t private = flags & PAGE_CHECKED ? 0 : end - start;

        usage->total += end - start;
        usage->private += private;
        usage->data += flags & PAGE_WRITE_ORG ? private : 0;
    }
    return 0;
}

static Usage usage_of(uint64_t start, uint64_t size)
{
    Usage usage = { { start, start + size } };

    walk_memory_regions(&usage, count_region);
    return usage;
}

static bool exceeds(uint64_t used, uint64_t more, int limit)
{
    return more && (more > limits_in_force(limit) ||
                    used > limits_in_force(limit) - more);
}

static bool may_add(uint64_t total, uint64_t data)
{
    Usage all = usage_of(0, UINT64_MAX);

    return !exceeds(all.total + STACK_SIZE, total, LIMIT_AS) &&
           !exceeds(all.data, data, LIMIT_DATA);
}

static bool may_map(const abi_long *arg)
{
    uint64_t size = TARGET_PAGE_ALIGN(arg[1]);
    bool is_data = (arg[2] & PROT_WRITE) &&
                   (arg[3] & MAP_TYPE) == TARGET_MAP_PRIVATE &&
                   !(arg[3] & TARGET_MAP_GROWSDOWN);

    if (arg[3] & TARGET_MAP_FIXED) {
        size -= usage_of(arg[0], size).total;
    }
    return may_add(size, is_data ? size : 0);
}

static bool may_remap(const abi_long *arg)
{
    uint64_t old = TARGET_PAGE_ALIGN(arg[1]), new = TARGET_PAGE_ALIGN(arg[2]);
    uint64_t more = arg[3] & MREMAP_DONTUNMAP ? new : new - MIN(old, new);

    return may_add(more, usage_of(arg[0], 1).data ? more : 0);
}

static bool may_protect(const abi_long *arg)
{
    Usage old;

    if (!(arg[2] & PROT_WRITE)) {
        return true;
    }
    old = usage_of(arg[0], TARGET_PAGE_ALIGN(arg[1]));
    return may_add(0, old.private - old.data);
}

static bool may_attach(const abi_long *arg)
{
    struct shmid_ds segment;

    return shmctl(arg[0], IPC_STAT, &segment) ||
           may_add(TARGET_PAGE_ALIGN(segment.shm_segsz), 0);
}

static abi_long call_if(bool (*is_allowed)(const abi_long *), const Call *call)
{
    return likely(!is_limited()) || is_allowed(call->arg) ? call_qemu(call)
                                                          : -TARGET_ENOMEM;
}

abi_long mappings_mmap(const Call *call)
{
    return call_if(may_map, call);
}

abi_long mappings_mremap(const Call *call)
{
    return call_if(may_remap, call);
}

abi_long mappings_mprotect(const Call *call)
{
    return call_if(may_protect, call);
}

abi_long mappings_shmat(const Call *call)
{
    return call_if(may_attach, call);
}

abi_long mappings_brk(const Call *call)
{
    if (unlikely(is_limited())) {
        uint64_t old = do_brk(0), new = TARGET_PAGE_ALIGN(call->arg[0]);
        uint64_t more = new - MIN(TARGET_PAGE_ALIGN(old), new);

        if (!may_add(more, more)) {
            return old;
        }
    }
    return call_qemu(call);
}
