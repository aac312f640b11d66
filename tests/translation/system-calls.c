/*
 * System calls that return straight to generated code
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static int channel[2];
static uint8_t *code;

static void state_is_kept(void)
{
    static const uint64_t pattern[4] = { 1, 2, 3, 4 };
    uint64_t vector[4], number = SYS_getpid, flags;
    register uint64_t r10 asm("r10") = 10;

    asm volatile("vmovdqu %[pattern], %%ymm9; xor %%ecx, %%ecx; stc; std\n"
                 "syscall\n"
                 "lea -128(%%rsp), %%rsp; pushf; pop %[flags]\n"
                 "lea 128(%%rsp), %%rsp; cld\n"
                 "vmovdqu %%ymm9, %[vector]; vzeroupper"
                 : "+a"(number), "+r"(r10), [flags] "=&r"(flags),
                   [vector] "=m"(vector)
                 : [pattern] "m"(pattern) : "rcx", "r11", "xmm9", "cc");
    printf("pid %d, flags %lx, r10 %lu, vector %d\n", number == getpid(),
           flags & 0xcc5, r10, !memcmp(vector, pattern, sizeof(vector)));
}

static void feed(int number)
{
    write(channel[1], "x", 1);
}

static void ignore(int number)
{
}

static void interrupt_read(void (*handler)(int), int flags)
{
    struct sigaction action = { .sa_handler = handler, .sa_flags = flags };
    struct itimerval timer = { .it_value.tv_usec = 20000 };
    ssize_t size;
    char byte;

    timer.it_interval.tv_usec = flags ? 0 : 20000;
    sigaction(SIGALRM, &action, NULL);
    setitimer(ITIMER_REAL, &timer, NULL);
    errno = 0;
    size = read(channel[0], &byte, 1);
    setitimer(ITIMER_REAL, &(struct itimerval) { }, NULL);
    printf("read %zd, error %d\n", size, errno);
}

/* Makes @code call a function, and then return @value. */
static void write_caller(uint8_t value)
{
    const uint8_t caller[] = {
        0x50, 0xff, 0xd7, 0x58, 0xb8, value, 0, 0, 0, 0xc3
    };

    memcpy(code, caller, sizeof(caller));
}

static int run_caller(void (*function)(void))
{
    return ((int (*)(void (*)(void)))code)(function);
}

static void read_into_caller(void)
{
    write(channel[1], "\2", 1);
    read(channel[0], code + 5, 1);
}

static int started[2];

static void wait_for_other(void)
{
    char byte;

    write(started[1], "x", 1);
    read(channel[0], &byte, 1);
}

/* Enough code to fill a small buffer. */
static void run_new_code(void)
{
    enum { SIZE = 1 << 16 };
    uint8_t *returns = mmap(NULL, SIZE, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    memset(returns, 0xc3, SIZE);
    mprotect(returns, SIZE, PROT_READ | PROT_EXEC);
    for (int i = 0; i < SIZE; i += 8) {
        ((void (*)(void))returns + i)();
    }
}

/* None of this may wait for the thread that is blocked. */
static void *disturb(void *wants_new_code)
{
    char byte;

    read(started[0], &byte, 1);
    usleep(10000);
    if (!fork()) {
        _exit(0);
    }
    wait(NULL);
    if (wants_new_code) {
        run_new_code();
    }
    code[5] = 3;
    feed(0);
    return NULL;
}

static void disturb_blocked_thread(void *wants_new_code)
{
    pthread_t thread;

    write_caller(1);
    pthread_create(&thread, NULL, disturb, wants_new_code);
    printf("changed by a thread: %d\n", run_caller(wait_for_other));
    pthread_join(thread, NULL);
}

int main(void)
{
    pipe(channel);
    pipe(started);
    code = mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC,
                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    state_is_kept();
    interrupt_read(feed, SA_RESTART);
    interrupt_read(ignore, 0);
    disturb_blocked_thread(NULL);
    write_caller(1);
    printf("changed by read: %d\n", run_caller(read_into_caller));
    disturb_blocked_thread(code);
    return 0;
}
