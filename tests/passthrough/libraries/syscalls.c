/*
 * A library that has the kernel write to its caller's memory, or waits for ever
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <unistd.h>
#include "syscalls.h"

#define UNKNOWN (-1000)
#define CASE(name, ...) (!strcmp(function, #name)) ? (long)name(__VA_ARGS__) :

long syscalls_fill(const char *function, void *buffer, size_t size)
{
    static const char datagram[10000];
    struct iovec vector = { buffer, size };
    struct mmsghdr message = { { .msg_iov = &vector, .msg_iovlen = 1 } };
    int zero = open("/dev/zero", O_RDONLY), ends[2];
    FILE *stream = fdopen(zero, "r");
    long result;

    socketpair(AF_UNIX, SOCK_DGRAM, 0, ends);
    send(ends[1], datagram, sizeof(datagram), 0);
    result = CASE(read, zero, buffer, size)
             CASE(pread, zero, buffer, size, 0)
             CASE(readv, zero, &vector, 1)
             CASE(fread, buffer, 1, size, stream)
             CASE(recv, ends[0], buffer, size, 0)
             CASE(recvfrom, ends[0], buffer, size, 0, NULL, NULL)
             CASE(recvmsg, ends[0], &message.msg_hdr, 0)
             CASE(recvmmsg, ends[0], &message, 1, 0, NULL)
             CASE(getrandom, buffer, size, 0)
             CASE(syscall, SYS_getrandom, buffer, size, 0)
             CASE(stat, "/dev/zero", buffer)
             CASE(fstat, zero, buffer)
             CASE(readlink, "/proc/self/root", buffer, size)
             CASE(ioctl, ends[0], FIONREAD, buffer)
             CASE(uname, buffer)
             UNKNOWN;
    result = result == -1 ? -errno : result;
    fclose(stream);
    close(ends[0]);
    close(ends[1]);
    return result;
}

void syscalls_wait(const char *function)
{
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    int locked = open(".", O_RDONLY), other = open(".", O_RDONLY);
    sem_t empty;

    pthread_mutex_lock(&mutex);
    sem_init(&empty, 0, 0);
    flock(locked, LOCK_EX | LOCK_NB);
    mkfifo("fifo", 0600);
    while ((CASE(pthread_mutex_lock, &mutex)
            CASE(pthread_cond_wait, &never, &mutex)
            CASE(sem_wait, &empty)
            CASE(flock, other, LOCK_EX)
            CASE(open, "fifo", O_RDONLY)
            CASE(poll, NULL, 0, -1)
            UNKNOWN) != UNKNOWN) {
        continue;
    }
}
