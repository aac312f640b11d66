/*
 * The requests of io_uring that the host would read otherwise than the guest
 *
 * The kernel copies what these point to as it takes them.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <sys/epoll.h>
#include "qemu/path.h"
#include "linux-user/io/uring-requests.h"
#include "linux-user/task/call.h"

/* Newer than the headers that we may be built with. */
#define OP_EPOLL_WAIT 59
#define OP_PIPE 62
#define OP_INVALID UINT8_MAX

struct Conversion {
    struct io_uring_sqe *entry, original, converted;
    union {
        struct open_how_ver0 how;
        struct epoll_event event;
    };
    Conversion *next;
};

static void convert_path(struct io_uring_sqe *entry)
{
    const char *name = lock_user_string(entry->addr);

    if (name) {
        entry->addr = (uintptr_t)path(name);
    }
}

static void convert_how(Conversion *conversion)
{
    struct io_uring_sqe *entry = &conversion->converted;
    struct open_how_ver0 *how = &conversion->how;

    if (entry->len >= sizeof(*how) &&
        !copy_struct_from_user(how, sizeof(*how), entry->addr2, entry->len) &&
        how->flags <= UINT32_MAX) {
        how->flags = (uint32_t)call_host_open_flags(how->flags);
        entry->addr2 = (uintptr_t)how;
        entry->len = sizeof(*how);
        if (!(how->resolve & (RESOLVE_IN_ROOT | RESOLVE_BENEATH))) {
            convert_path(entry);
        }
    }
}

static void convert_event(Conversion *conversion)
{
    struct io_uring_sqe *entry = &conversion->converted;
    struct target_epoll_event guest;

    if (!copy_from_user(&guest, entry->addr, sizeof(guest))) {
        conversion->event.events = guest.events;
        conversion->event.data.u64 = guest.data.u64;
        entry->addr = (uintptr_t)&conversion->event;
    }
}

static void convert(Conversion *conversion)
{
    struct io_uring_sqe *entry = &conversion->converted;

    switch (entry->opcode) {
    case IORING_OP_OPENAT:
        convert_path(entry);
        /* fall through */
    case OP_PIPE:
        entry->open_flags = call_host_open_flags(entry->open_flags);
        break;
    case IORING_OP_OPENAT2:
        convert_how(conversion);
        break;
    case IORING_OP_STATX:
        convert_path(entry);
        break;
    case IORING_OP_EPOLL_CTL:
        convert_event(conversion);
        break;
    case OP_EPOLL_WAIT:
        /* Its results come too late to be converted. */
        if (sizeof(struct epoll_event) != sizeof(struct target_epoll_event)) {
            entry->opcode = OP_INVALID;
        }
        break;
    }
}

void uring_request_convert(struct io_uring_sqe *entry, Conversion **list)
{
    Conversion *conversion;

    switch (entry->opcode) {
    case IORING_OP_READ:
    case IORING_OP_RECV:
        call_output(entry->addr, entry->len);
        break;
    case IORING_OP_READV:
        call_output_vector(entry->addr, entry->len);
        break;
    case IORING_OP_OPENAT:
    case IORING_OP_OPENAT2:
    case IORING_OP_STATX:
    case IORING_OP_EPOLL_CTL:
    case OP_EPOLL_WAIT:
    case OP_PIPE:
        conversion = g_new(Conversion, 1);
        *conversion = (Conversion) { entry, *entry, *entry, .next = *list };
        convert(conversion);
        *entry = conversion->converted;
        *list = conversion;
    }
}

void uring_requests_restore(Conversion *list)
{
    while (list) {
        g_autofree Conversion *done = list;

        /* Another thread may already have filled it again. */
        if (!memcmp(done->entry, &done->converted, sizeof(done->converted))) {
            *done->entry = done->original;
        }
        list = done->next;
    }
}
