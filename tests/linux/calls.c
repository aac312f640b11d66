/*
 * Calls and requests that stock QEMU lacks, or answers wrongly
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <limits.h>
#include <linux/nsfs.h>
#include <mqueue.h>
#include <net/if.h>
#include <sched.h>
#include <semaphore.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include "cases.h"

CASE(processor)
{
    cpu_set_t allowed;
    int wrong = 0;

    sched_getaffinity(0, sizeof(allowed), &allowed);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        cpu_set_t one;

        if (CPU_ISSET(cpu, &allowed)) {
            CPU_ZERO(&one);
            CPU_SET(cpu, &one);
            sched_setaffinity(0, sizeof(one), &one);
            wrong += sched_getcpu() != cpu;
        }
    }
    SHOW(wrong);
}

CASE(controls)
{
    int namespace = open("/proc/self/ns/user", O_RDONLY);
    int file = fileno(tmpfile());
    uint64_t hint = RWH_WRITE_LIFE_SHORT;
    uid_t owner = 7;

    SHOW(ioctl(namespace, NS_GET_NSTYPE));
    SHOW(ioctl(namespace, NS_GET_OWNER_UID, &owner));
    SHOW(owner);
    SHOW(ioctl(file, NS_GET_NSTYPE));
    SHOW(fcntl(file, F_SET_RW_HINT, &hint));
    hint = 0;
    SHOW(fcntl(file, F_GET_RW_HINT, &hint));
    SHOW(hint);
}

CASE(receive_timeout)
{
    struct mmsghdr messages[3] = { 0 };
    struct timespec none = { 0 }, bad = { -1, 0 }, minute = { 60, 0 };
    int pair[2];

    socketpair(AF_UNIX, SOCK_DGRAM, 0, pair);
    for (int i = 0; i < 6; i++) {
        send(pair[1], "x", 1, 0);
    }
    SHOW(recvmmsg(pair[0], messages, 3, 0, &bad));
    SHOW(recvmmsg(pair[0], messages, 3, 0, &none));
    SHOW(recvmmsg(pair[0], messages, 3, 0, &minute));
    SHOW(minute.tv_sec < 60);
    SHOW(recvmmsg(pair[0], messages, 3, MSG_WAITFORONE, &minute));
    SHOW(recvmmsg(pair[0], messages, 3, MSG_DONTWAIT, &minute));
}

static sem_t noticed;

static void notice(union sigval value)
{
    SHOW(value.sival_int);
    sem_post(&noticed);
}

CASE(queue_notices)
{
    struct sigevent event = {
        .sigev_notify = SIGEV_SIGNAL,
        .sigev_signo = SIGRTMIN + 1,
        .sigev_value.sival_int = 42,
    };
    char name[32], text[8];
    siginfo_t info;
    sigset_t set;
    mqd_t queue;

    sprintf(name, "/notices-%d", getpid());
    queue = mq_open(name, O_RDWR | O_CREAT, 0600, &(struct mq_attr) {
        .mq_maxmsg = 1, .mq_msgsize = sizeof(text)
    });
    mq_unlink(name);
    sigemptyset(&set);
    sigaddset(&set, event.sigev_signo);
    sigprocmask(SIG_BLOCK, &set, NULL);
    if (SHOW(mq_notify(queue, &event))) {
        return;
    }
    SHOW(mq_notify(queue, &event));
    mq_send(queue, "a", 1, 0);
    SHOW(sigwaitinfo(&set, &info));
    SHOW(info.si_code);
    SHOW(info.si_value.sival_int);
    SHOW(mq_receive(queue, text, sizeof(text), NULL));

    event.sigev_notify = SIGEV_THREAD;
    event.sigev_notify_function = notice;
    sem_init(&noticed, 0, 0);
    if (!SHOW(mq_notify(queue, &event))) {
        mq_send(queue, "b", 1, 0);
        sem_wait(&noticed);
    }
}

#ifdef __aarch64__
#define TAGGED(pointer) ((void *)((uintptr_t)(pointer) | 0x2aul << 56))

ARM_CASE(tagged_pointers)
{
    int fd = socket(AF_UNIX, SOCK_DGRAM, 0), value = 1;
    socklen_t size = sizeof(value);
    char link[PATH_MAX];

    SHOW(write(1, TAGGED("tag\n"), 4));
    SHOW(prctl(PR_SET_TAGGED_ADDR_CTRL, PR_TAGGED_ADDR_ENABLE, 0, 0, 0));
    SHOW(write(1, TAGGED("tag\n"), 4));
    SHOW(setsockopt(fd, SOL_SOCKET, SO_PASSCRED, TAGGED(&value), size));
    SHOW(getsockopt(fd, SOL_SOCKET, SO_TYPE, TAGGED(&value), TAGGED(&size)));
    SHOW(value);
    SHOW(ioctl(fd, SIOCGIFINDEX, TAGGED(&(struct ifreq) { .ifr_name = "lo" })));
    OK(readlink(TAGGED("/proc/self/exe"), TAGGED(link), sizeof(link)));
    OK(open(TAGGED("/proc/self/status"), O_RDONLY));
    if (!vfork()) {
        _exit(3);
    }
    OK(wait(TAGGED(&value)));
    SHOW(value);
}
#endif
