/*
 * io_uring
 *
 * The guest gets the host's own rings. A few kinds of request differ between
 * machines, and are converted in place for as long as the kernel takes to read
 * them. So that we see them all, the guest's own calls do the work of the
 * kernel's polling thread.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <linux/io_uring.h>
#include <sys/syscall.h>
#include "linux-user/io/uring.h"
#include "linux-user/io/uring-requests.h"
#include "linux-user/io/waiting.h"
#include "linux-user/memory/sharing.h"
#include "fd-trans.h"

/* These are newer than the headers that we may be built with. */
#define SETUP_COOP_TASKRUN (1u << 8)
#define SETUP_TASKRUN_FLAG (1u << 9)
#define SETUP_SQE128 (1u << 10)
#define SETUP_SINGLE_ISSUER (1u << 12)
#define SETUP_DEFER_TASKRUN (1u << 13)
#define SETUP_NO_MMAP (1u << 14)
#define SETUP_REGISTERED_FD_ONLY (1u << 15)
#define SETUP_NO_SQARRAY (1u << 16)
#define KNOWN_SETUP_FLAGS ((1u << 19) - 1)
#define ENTER_REGISTERED_RING (1u << 4)
#define ENTER_EXT_ARG_REG (1u << 6)
#define REGISTER_RING_FDS 20
#define REGISTER_RESIZE_RINGS 33
#define REGISTER_USE_REGISTERED_RING (1u << 31)
#define MOST_REGISTERED_RINGS 16

/* The last field of each of the two structs of offsets. */
#define USER_ADDRESS(offsets) ldq_he_p((char *)(&(offsets) + 1) - 8)

typedef struct Ring {
    TargetFdTrans link;         /* so QEMU follows its descriptors */
    struct io_uring_params params;
    abi_ulong queue, entries;   /* where the guest has mapped them */
    bool polls;
    QLIST_ENTRY(Ring) next;
    bool is_registered;
} Ring;

typedef struct WaitArgument {
    uint64_t set;
    uint32_t set_size, minimum_wait;
    uint64_t timeout;
} WaitArgument;

/* Under the lock of QEMU's table of descriptors. */
static QLIST_HEAD(, Ring) rings;

static __thread Ring *registered[MOST_REGISTERED_RINGS];

/* No more than a tag: the data of a ring's descriptor is never read. */
static abi_long ring_tag(void *data, size_t size)
{
    return size;
}

static Ring *ring_of(int fd)
{
    QEMU_LOCK_GUARD(&target_fd_trans_lock);

    return fd >= 0 && fd < target_fd_max && target_fd_trans[fd] &&
           target_fd_trans[fd]->host_to_target_data == ring_tag ?
           container_of(target_fd_trans[fd], Ring, link) : NULL;
}

static bool is_open(const Ring *ring)
{
    for (unsigned fd = 0; fd < target_fd_max; fd++) {
        if (target_fd_trans[fd] == &ring->link) {
            return true;
        }
    }
    return ring->is_registered;
}

/* The record of a ring that has been closed serves again. */
static void add_ring(int fd, const struct io_uring_params *params, bool polls)
{
    bool has_memory = params->flags & SETUP_NO_MMAP;
    Ring *ring;

    QEMU_LOCK_GUARD(&target_fd_trans_lock);
    QLIST_FOREACH(ring, &rings, next) {
        if (!is_open(ring)) {
            break;
        }
    }
    if (!ring) {
        ring = g_new0(Ring, 1);
        QLIST_INSERT_HEAD(&rings, ring, next);
    }
    ring->link.host_to_target_data = ring_tag;
    ring->params = *params;
    ring->polls = polls;
    ring->queue = has_memory ? USER_ADDRESS(params->cq_off) : 0;
    ring->entries = has_memory ? USER_ADDRESS(params->sq_off) : 0;
    ring->is_registered = params->flags & SETUP_REGISTERED_FD_ONLY;
    if (ring->is_registered) {
        registered[fd % MOST_REGISTERED_RINGS] = ring;
    } else {
        internal_fd_trans_register_unsafe(fd, &ring->link);
    }
}

static uint32_t *queue_word(const Ring *ring, uint32_t offset)
{
    return ring->queue ? lock_user(VERIFY_WRITE, ring->queue + offset,
                                   sizeof(uint32_t), true) : NULL;
}

/* A polling thread that always sleeps makes the program call us. */
static void ask_for_wakeups(const Ring *ring)
{
    uint32_t *flags = ring && ring->polls ?
                      queue_word(ring, ring->params.sq_off.flags) : NULL;

    if (flags) {
        qatomic_or(flags, IORING_SQ_NEED_WAKEUP);
    }
}

abi_long uring_setup(const Call *call)
{
    struct io_uring_params params;
    uint32_t flags;
    bool polls;
    abi_long fd;

    if (!call_shares_addresses()) {
        return -TARGET_ENOSYS;
    }
    if (!lock_user(VERIFY_WRITE, call->arg[1], sizeof(params), false) ||
        copy_from_user(&params, call->arg[1], sizeof(params))) {
        return -TARGET_EFAULT;
    }
    flags = params.flags;
    polls = flags & IORING_SETUP_SQPOLL;
    if ((flags & ~KNOWN_SETUP_FLAGS) ||
        (polls && (flags & (SETUP_COOP_TASKRUN | SETUP_TASKRUN_FLAG |
                            SETUP_DEFER_TASKRUN)))) {
        return -TARGET_EINVAL;
    }
    if (polls) {
        params.flags &= ~(IORING_SETUP_SQPOLL | IORING_SETUP_SQ_AFF |
                          SETUP_SINGLE_ISSUER);
    }
    fd = get_errno(syscall(SYS_io_uring_setup, call->arg[0], &params));
    if (fd >= 0) {
        params.flags |= flags;
        copy_to_user(call->arg[1], &params, sizeof(params));
        add_ring(fd, &params, polls);
        ask_for_wakeups(flags & SETUP_REGISTERED_FD_ONLY ?
                        registered[fd % MOST_REGISTERED_RINGS] : ring_of(fd));
        sharing_needs_order();
    }
    return fd;
}

abi_long uring_mapped(const Call *call, abi_long address)
{
    Ring *ring = likely(QLIST_EMPTY(&rings)) || is_error(address) ||
                 (call->arg[3] & TARGET_MAP_ANONYMOUS) ? NULL
                                                       : ring_of(call->arg[4]);

    if (ring && call->arg[5] == IORING_OFF_SQ_RING) {
        ring->queue = address;
        ask_for_wakeups(ring);
    } else if (ring && call->arg[5] == IORING_OFF_SQES) {
        ring->entries = address;
    }
    return address;
}

static struct io_uring_sqe *entry_at(const Ring *ring, uint32_t position)
{
    const struct io_uring_params *params = &ring->params;
    size_t size = sizeof(struct io_uring_sqe) << !!(params->flags &
                                                    SETUP_SQE128);
    uint32_t index = position & (params->sq_entries - 1);

    if (!(params->flags & SETUP_NO_SQARRAY)) {
        uint32_t *slot = queue_word(ring, params->sq_off.array +
                                          index * sizeof(*slot));

        index = slot ? *slot : UINT32_MAX;
    }
    return ring->entries && index < params->sq_entries ?
           lock_user(VERIFY_WRITE, ring->entries + index * size, size, true) :
           NULL;
}

/* Returns how many of the first @count are waiting. */
static uint32_t convert_waiting(const Ring *ring, uint32_t count,
                                Conversion **conversions)
{
    uint32_t *head = queue_word(ring, ring->params.sq_off.head);
    uint32_t *tail = queue_word(ring, ring->params.sq_off.tail);
    uint32_t first;

    if (!head || !tail) {
        return count;
    }
    first = qatomic_read(head);
    count = MIN(MIN(count, qatomic_load_acquire(tail) - first),
                ring->params.sq_entries);
    for (uint32_t i = 0; i < count; i++) {
        struct io_uring_sqe *entry = entry_at(ring, first + i);

        if (entry) {
            uring_request_convert(entry, conversions);
        }
    }
    return count;
}

/* The program may fill an entry again as soon as the kernel has taken it. */
static abi_long submit(const Ring *ring, int fd, uint32_t count, unsigned flags)
{
    Conversion *conversions = NULL;
    abi_long result;

    count = convert_waiting(ring, count, &conversions);
    result = !count ? 0 : get_errno(syscall(SYS_io_uring_enter, fd, count, 0,
                                            flags & ENTER_REGISTERED_RING,
                                            NULL, 0));
    uring_requests_restore(conversions);
    return result;
}

static abi_long enter(const Call *call, uint32_t count, unsigned flags)
{
    bool is_extended = (flags & IORING_ENTER_EXT_ARG) && call->arg[4] &&
                       call->arg[5] == sizeof(WaitArgument);
    bool has_mask = (flags & IORING_ENTER_GETEVENTS) &&
                    (is_extended || !(flags & IORING_ENTER_EXT_ARG));
    WaitMask given = { call->arg[4], call->arg[5] }, mask = { 0 };
    WaitArgument argument;
    abi_long result;

    if (has_mask && is_extended) {
        if (copy_from_user(&argument, call->arg[4], sizeof(argument))) {
            return -TARGET_EFAULT;
        }
        mask = (WaitMask) { argument.set, argument.set_size };
    } else if (has_mask) {
        mask = given;
    }
    result = waiting_begin(&mask);
    if (result) {
        return result;
    }
    if (mask.set && is_extended) {
        argument.set = mask.set;
        given.set = (uintptr_t)&argument;
    } else if (mask.set) {
        given = mask;
    }
    return waiting_end(&mask, call_kernel(__NR_io_uring_enter, call->arg[0],
                                          count, call->arg[2], flags, given.set,
                                          given.size));
}

abi_long uring_enter(const Call *call)
{
    unsigned fd = call->arg[0], count = call->arg[1], flags = call->arg[3];
    const Ring *ring = !(flags & ENTER_REGISTERED_RING) ? ring_of(fd) :
                       fd < MOST_REGISTERED_RINGS ? registered[fd] : NULL;
    Conversion *conversions = NULL;
    abi_long submitted, result;
    bool waits = flags & IORING_ENTER_GETEVENTS;

    if (ring && ring->polls) {
        submitted = submit(ring, fd, UINT32_MAX, flags);
        result = submitted < 0 ? submitted : waits ? enter(call, 0, flags) : 0;
        return count && submitted >= 0 ? count : result;
    }
    if (ring) {
        convert_waiting(ring, count, &conversions);
    }
    if (!conversions) {
        return enter(call, count, flags);
    }
    /* Nothing stays converted during a wait. */
    uring_requests_restore(conversions);
    submitted = submit(ring, fd, count, flags);
    if (submitted == count && waits) {
        enter(call, 0, flags);
    }
    return submitted;
}

static void note_registered_rings(abi_ulong address, int count)
{
    struct io_uring_rsrc_update update;

    for (int i = 0; i < count &&
         !copy_from_user(&update, address + i * sizeof(update),
                         sizeof(update)); i++) {
        Ring *ring = ring_of(update.data);

        registered[update.offset % MOST_REGISTERED_RINGS] = ring;
        if (ring) {
            ring->is_registered = true;
        }
    }
}

abi_long uring_register(const Call *call)
{
    unsigned operation = call->arg[1] & ~REGISTER_USE_REGISTERED_RING;
    abi_long result;

    if (operation == REGISTER_RESIZE_RINGS) {
        return -TARGET_EINVAL;
    }
    if (operation == IORING_REGISTER_BUFFERS) {
        call_output_vector(call->arg[2], (unsigned)call->arg[3]);
    }
    call_output(call->arg[2], 1);
    result = call_kernel(__NR_io_uring_register, call->arg[0], call->arg[1],
                         call->arg[2], call->arg[3]);
    if (operation == REGISTER_RING_FDS && result > 0) {
        note_registered_rings(call->arg[2], result);
    }
    return result;
}
