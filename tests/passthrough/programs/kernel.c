/*
 * A library's system calls meet translated code and signals
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <setjmp.h>
#include <sys/mman.h>
#include <sys/time.h>
#include "scenario.h"
#include "syscalls.h"

enum { PAGE = 4096, SIZE = 4 * PAGE };

static int run_new_code(char *at, int value)
{
#ifdef __aarch64__
    /* mov w0, #value; ret */
    memcpy(at, (uint32_t[]) { 0x52800000 | value << 5, 0xd65f03c0 }, 8);
    __builtin___clear_cache(at, at + 8);
#else
    memcpy(at, (char[]) { 0xb8, value, 0, 0, 0, 0xc3 }, 6);
#endif
    return ((int (*)(void))at)();
}

static void outputs_beside_code(void)
{
    static const char *const functions[] = {
        "read", "pread", "readv", "fread", "recv", "recvfrom", "recvmsg",
        "recvmmsg", "getrandom", "syscall", "stat", "fstat", "readlink",
        "ioctl", "uname",
    };
    char *code = mmap(NULL, SIZE, PROT_READ | PROT_WRITE | PROT_EXEC,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    for (int i = 0; i < COUNT(functions); i++) {
        long result;

        CHECK(run_new_code(code, i) == i);
        CHECK(run_new_code(code + 2 * PAGE, i) == i);
        result = syscalls_fill(functions[i], code + 64, SIZE - 64);
        printf("%s: %ld\n", functions[i], result);
        CHECK(result >= 0);
    }
    CHECK(!mprotect(code, SIZE, PROT_READ | PROT_EXEC));
    CHECK(syscalls_fill("read", code, SIZE) == -EFAULT);
}

static sigjmp_buf target;

static void jump_out(int number, siginfo_t *info, void *context)
{
    siglongjmp(target, 1);
}

static void endless_waits_take_signals(void)
{
    static const char *const functions[] = {
        "pthread_mutex_lock", "pthread_cond_wait", "sem_wait", "flock", "open",
        "poll",
    };
    const struct itimerval soon = { .it_value.tv_usec = 30000 };
    static int i;

    for (i = 0; i < 2 * COUNT(functions); i++) {
        handle(SIGALRM, jump_out, i % 2 ? SA_RESTART : 0);
        if (!sigsetjmp(target, true)) {
            setitimer(ITIMER_REAL, &soon, NULL);
            syscalls_wait(functions[i / 2]);
            CHECK(false);
        }
        puts(functions[i / 2]);
    }
}

int main(int argc, char **argv)
{
    RUN(outputs_beside_code);
    RUN(endless_waits_take_signals);
    return 0;
}
