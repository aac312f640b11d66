/*
 * Kernel AIO, io_uring, and sockets
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <linux/aio_abi.h>
#include <linux/genetlink.h>
#include <linux/io_uring.h>
#include <linux/openat2.h>
#include <linux/rtnetlink.h>
#include <net/if.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include "cases.h"

static int caught;

static void note_signal(int sig)
{
    caught = sig;
}

/* Leaves the signal pending, and returns a mask that lets it in. */
static sigset_t *pend_signal(int sig)
{
    static sigset_t none, one;

    sigaddset(&one, sig);
    handle(sig, note_signal);
    sigprocmask(SIG_BLOCK, &one, NULL);
    raise(sig);
    return &none;
}

/* A buffer on a page whose code has run. */
static char *beside_code(void)
{
    char *page = mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

#ifdef __x86_64__
    page[0] = 0xc3;
#else
    *(uint32_t *)page = 0xd65f03c0;
#endif
    ((void (*)(void))page)();
    return page + 2048;
}

CASE(aio)
{
    int fd = open("data", O_RDWR | O_CREAT | O_TRUNC, 0600), ends[2];
    struct iocb request = {
        .aio_lio_opcode = IOCB_CMD_PREAD, .aio_fildes = fd, .aio_nbytes = 9,
        .aio_buf = (uintptr_t)beside_code(), .aio_offset = 2, .aio_data = 77,
    }, *list[] = { &request, NULL };
    struct {
        sigset_t *set;
        size_t size;
    } mask = { pend_signal(SIGRTMIN + 1), 8 };
    aio_context_t context = 0;
    struct io_event event;

    write(fd, "a journal", 9);
    SHOW(syscall(SYS_io_setup, 0, &context));
    SHOW(syscall(SYS_io_setup, 4, &context));
    SHOW(syscall(SYS_io_submit, context, 2, list));
    SHOW(syscall(SYS_io_getevents, context, 1, 1, &event, NULL));
    printf("%lld %lld %s\n", event.data, event.res, (char *)request.aio_buf);
    SHOW(syscall(SYS_io_pgetevents, context, 1, 1, &event, NULL, &mask));
    SHOW(caught);

    pipe(ends);
    request = (struct iocb) {
        .aio_lio_opcode = IOCB_CMD_POLL, .aio_fildes = ends[0],
        .aio_buf = POLLIN
    };
    SHOW(syscall(SYS_io_submit, context, 1, list));
    SHOW(syscall(SYS_io_cancel, context, &request, &event));
    SHOW(syscall(SYS_io_destroy, context));
}

static struct io_uring_params params;
static struct io_uring_sqe *entries;
static char *queues;
static int ring;

#define WORD(offset) ((unsigned *)(queues + params.offset))

static void start_ring(unsigned flags)
{
    const int protection = PROT_READ | PROT_WRITE;

    params = (struct io_uring_params) { .flags = flags };
    ring = OK(syscall(SYS_io_uring_setup, 4, &params));
    queues = mmap(NULL, params.sq_off.array + 16, protection, MAP_SHARED, ring,
                  IORING_OFF_SQ_RING);
    entries = mmap(NULL, 4 * sizeof(*entries), protection, MAP_SHARED, ring,
                   IORING_OFF_SQES);
}

static int perform(struct io_uring_sqe request)
{
    unsigned tail = *WORD(sq_off.tail), head = *WORD(cq_off.head);
    struct io_uring_cqe *done = (void *)WORD(cq_off.cqes);
    bool polls = params.flags & IORING_SETUP_SQPOLL;

    entries[3 - tail % 4] = request;
    WORD(sq_off.array)[tail % 4] = 3 - tail % 4;
    __atomic_store_n(WORD(sq_off.tail), tail + 1, __ATOMIC_SEQ_CST);
    if (!polls || (*WORD(sq_off.flags) & IORING_SQ_NEED_WAKEUP)) {
        syscall(SYS_io_uring_enter, ring, 1, !polls,
                polls ? IORING_ENTER_SQ_WAKEUP : IORING_ENTER_GETEVENTS, NULL,
                0);
    }
    while (__atomic_load_n(WORD(cq_off.tail), __ATOMIC_ACQUIRE) == head) {
        usleep(1000);
    }
    if (memcmp(&entries[3 - tail % 4], &request, sizeof(request))) {
        puts("the entry has changed");
    }
    *WORD(cq_off.head) = head + 1;
    errno = -done[head % params.cq_entries].res;
    return errno > 0 ? -1 : -errno;
}

#define PERFORM(name, ...) \
    perform((struct io_uring_sqe) { IORING_OP_##name, __VA_ARGS__ })

static void use_ring(void)
{
    struct open_how how = { .flags = O_NOFOLLOW };
    struct epoll_event event = { EPOLLOUT, { .u64 = 0x1122334455667788 } };
    int poller = epoll_create1(0), ends[2];
    uintptr_t name = (uintptr_t)"link";
    char *buffer = beside_code();

    symlink(program, "link");
    pipe(ends);
    OK(PERFORM(OPENAT, .fd = AT_FDCWD, .addr = name));
    OK(PERFORM(OPENAT, .fd = AT_FDCWD, .addr = name,
               .open_flags = O_DIRECTORY));
    OK(PERFORM(OPENAT, .fd = AT_FDCWD, .addr = name, .open_flags = O_NOFOLLOW));
    OK(PERFORM(OPENAT2, .fd = AT_FDCWD, .addr = name, .len = sizeof(how),
               .addr2 = (uintptr_t)&how));
    SHOW(PERFORM(EPOLL_CTL, .fd = poller, .len = EPOLL_CTL_ADD, .off = ends[1],
                 .addr = (uintptr_t)&event));
    event.data.u64 = 0;
    SHOW(epoll_pwait2(poller, &event, 1, NULL, NULL));
    SHOW(event.data.u64);
    write(ends[1], "text", 4);
    SHOW(PERFORM(READ, .fd = ends[0], .addr = (uintptr_t)buffer, .len = 9));
    puts(buffer);
}

CASE(uring)
{
    struct io_uring_getevents_arg argument = { .sigmask_sz = 8 };

    start_ring(0);
    use_ring();
    ring = dup(ring);
    use_ring();
    SHOW(syscall(SYS_io_uring_enter, ring, 0, 1, IORING_ENTER_GETEVENTS,
                 pend_signal(SIGRTMIN), 8));
    SHOW(caught);
    argument.sigmask = (uintptr_t)pend_signal(SIGRTMIN + 2);
    SHOW(syscall(SYS_io_uring_enter, ring, 0, 1,
                 IORING_ENTER_GETEVENTS | IORING_ENTER_EXT_ARG, &argument,
                 sizeof(argument)));
    SHOW(caught);
}

CASE(uring_polled)
{
    start_ring(IORING_SETUP_SQPOLL);
    use_ring();
}

CASE(sockets)
{
    struct {
        struct nlmsghdr header;
        struct ifinfomsg link;
    } request = {
        { sizeof(request), RTM_GETLINK, NLM_F_REQUEST }, { .ifi_index = 1 }
    };
    int route = socket(AF_NETLINK, SOCK_RAW, NETLINK_ROUTE);
    int tcp = socket(AF_INET, SOCK_STREAM, 0), value = 3;
    struct ifreq interface = { .ifr_name = "lo" };
    struct tcp_info info;
    socklen_t size = sizeof(info);

    SHOW(setsockopt(route, SOL_NETLINK, NETLINK_EXT_ACK, &value, 4));
    SHOW(send(route, &request, sizeof(request), 0));
    SHOW(recv(route, &request, sizeof(request), 0));
    SHOW(request.link.ifi_flags & IFF_LOOPBACK);
    OK(socket(AF_NETLINK, SOCK_RAW, NETLINK_GENERIC));
    SHOW(getsockopt(tcp, IPPROTO_TCP, TCP_INFO, &info, &size));
    printf("%u bytes, state %d\n", size, info.tcpi_state);
    SHOW(setsockopt(tcp, IPPROTO_TCP, TCP_CONGESTION, "reno", 4));
    SHOW(setsockopt(tcp, SOL_SOCKET, SO_RCVLOWAT, &value, 4));
    SHOW(setsockopt(tcp, SOL_SOCKET, SO_RCVLOWAT, NULL, 4));
    SHOW(setsockopt(tcp, SOL_SOCKET, 9999, &value, 4));
    SHOW(getsockopt(tcp, SOL_SOCKET, SO_RCVLOWAT, &value, NULL));
    SHOW(ioctl(tcp, SIOCGIFMTU, &interface));
    SHOW(interface.ifr_mtu);
}
