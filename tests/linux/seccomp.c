/*
 * Seccomp's filters, actions and modes
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <spawn.h>
#include <time.h>
#include "filters.h"

#define ERROR(number) (SECCOMP_RET_ERRNO | (number))
#define ALU(operation, value) BPF_STMT(BPF_ALU | (operation), value)
#define ALLOW RETURN(SECCOMP_RET_ALLOW)

static long try(const struct sock_filter *insn)
{
    return INSTALL(0, *insn, ALLOW);
}

#define TRY(insn) show(#insn, try(&(struct sock_filter)insn), true)

CASE(invalid_filters)
{
    unsigned unknown = 0x12340000, known = SECCOMP_RET_LOG;

    TRY(BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 64));
    TRY(BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 2));
    TRY(BPF_STMT(BPF_LD | BPF_H | BPF_ABS, 0));
    TRY(BPF_STMT(BPF_LD | BPF_MEM, 0));
    TRY(BPF_STMT(BPF_ST, 16));
    TRY(BPF_STMT(BPF_JMP | BPF_JA, 1));
    TRY(UNLESS(0, 1));
    TRY(ALU(BPF_DIV, 0));
    TRY(ALU(BPF_MOD, 3));
    TRY(ALU(BPF_LSH, 32));
    SHOW(INSTALL(0, LOAD(nr)));
    SHOW(INSTALL(1 << 20, ALLOW));
    SHOW(INSTALL(0, UNLESS(0, 1), BPF_STMT(BPF_ST, 0),
                 BPF_STMT(BPF_LD | BPF_MEM, 0), ALLOW));
    SHOW(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                 SECCOMP_FILTER_FLAG_TSYNC, NULL));
    SHOW(syscall(SYS_seccomp, SECCOMP_SET_MODE_STRICT, 1, NULL));
    SHOW(syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &unknown));
    SHOW(syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &known));
}

CASE(arithmetic_on_arguments)
{
    SHOW(INSTALL(0, LOAD(nr), UNLESS(SYS_getppid, 16), LOAD(args[5]),
                 BPF_STMT(BPF_ST, 3), BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 20),
                 BPF_STMT(BPF_LDX | BPF_MEM, 3), ALU(BPF_MUL | BPF_X, 0),
                 ALU(BPF_NEG, 0), ALU(BPF_XOR, 0x55), ALU(BPF_RSH, 1),
                 BPF_STMT(BPF_MISC | BPF_TAX, 0),
                 BPF_STMT(BPF_LD | BPF_W | BPF_LEN, 0), ALU(BPF_SUB | BPF_X, 0),
                 ALU(BPF_DIV, 3), ALU(BPF_AND, 127), ALU(BPF_ADD, 1),
                 ALU(BPF_OR, SECCOMP_RET_ERRNO), BPF_STMT(BPF_RET | BPF_A, 0),
                 ALLOW));
    for (long i = 0; i < 8; i++) {
        syscall(SYS_getppid, i << 34 | 7, 0, 0, 0, 0, 3 * i + 1);
        SHOW(errno);
    }
}

#ifdef __x86_64__
#define RESULT gregs[REG_RAX]
#define PC gregs[REG_RIP]
#else
#define RESULT regs[0]
#define PC pc
#endif

static void on_sigsys(int sig, siginfo_t *info, void *context)
{
    mcontext_t *registers = &((ucontext_t *)context)->uc_mcontext;

    printf("code %d, call %d, arch 0x%x, data %d, result %lld, at the PC %d\n",
           info->si_code, info->si_syscall, info->si_arch, info->si_errno,
           registers->RESULT, info->si_call_addr == (void *)registers->PC);
    registers->RESULT = 55;
}

static void catch_sigsys(void)
{
    sigaction(SIGSYS, &(struct sigaction) {
        .sa_sigaction = on_sigsys, .sa_flags = SA_SIGINFO
    }, NULL);
}

CASE(precedence)
{
    static const unsigned actions[] = {
        SECCOMP_RET_LOG, SECCOMP_RET_TRACE, SECCOMP_RET_USER_NOTIF, ERROR(EDOM),
        ERROR(ERANGE), SECCOMP_RET_ALLOW, ERROR(0), SECCOMP_RET_TRAP | 9,
        ERROR(EPERM),
    };

    catch_sigsys();
    for (int i = 0; i < COUNT(actions); i++) {
        rule(0, SYS_umask, actions[i]);
        OK(syscall(SYS_umask, 022));
    }
    IN_CHILD(rule(0, SYS_umask, SECCOMP_RET_KILL_THREAD), umask(0));
    IN_CHILD(rule(0, SYS_umask, 0x10000), umask(0));
    IN_CHILD(handle(SIGSYS, SIG_IGN), umask(0));
    SHOW(prctl(PR_GET_SECCOMP));
}

static void *die_by(void *action)
{
    rule(0, SYS_umask, (uintptr_t)action);
    umask(0);
    puts("survived");
    return NULL;
}

CASE(kills)
{
    IN_CHILD(in_thread(die_by, (void *)SECCOMP_RET_KILL_THREAD), OK(umask(0)));
    IN_CHILD(catch_sigsys(),
             in_thread(die_by, (void *)(uintptr_t)SECCOMP_RET_KILL_PROCESS));
}

static pthread_barrier_t barrier;

static void *sibling(void *diverges)
{
    if (diverges) {
        rule(0, SYS_getsid, ERROR(EIO));
    }
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    OK(syscall(SYS_getppid));
    SHOW(prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0));
    return NULL;
}

static void filter_beside(int flags, bool diverges)
{
    pthread_t thread;
    long result;

    pthread_barrier_init(&barrier, NULL, 2);
    pthread_create(&thread, NULL, sibling, (void *)diverges);
    pthread_barrier_wait(&barrier);
    result = rule(flags, SYS_getppid, ERROR(EDOM));
    SHOW(result > 0 ? result != gettid() : result);
    pthread_barrier_wait(&barrier);
    pthread_join(thread, NULL);
}

CASE(threads)
{
    IN_CHILD(filter_beside(SECCOMP_FILTER_FLAG_TSYNC, false));
    IN_CHILD(filter_beside(SECCOMP_FILTER_FLAG_TSYNC, true));
    IN_CHILD(filter_beside(SECCOMP_FILTER_FLAG_TSYNC |
                           SECCOMP_FILTER_FLAG_TSYNC_ESRCH, true));
    IN_CHILD(filter_beside(0, true));
}

STEP(after_exec)
{
    OK(syscall(SYS_getppid));
    OK(syscall(SYS_getsid, 0));
    show_line("/proc/self/status", "Seccomp:");
    system("cat /proc/$PPID/status");
}

CASE(inheritance)
{
    pid_t child;

    rule(0, SYS_getppid, ERROR(EDOM));
    rule(0, SYS_getsid, ERROR(EIO));
    rule(0, SYS_getppid, ERROR(ERANGE));
    posix_spawn(&child, program, NULL, NULL,
                (Words) { program, "after_exec", NULL },
                (Words) { "QEMU_CHILD_EXEC=off", NULL });
    SHOW(status_of(child));
    SHOW(system("echo 'echo bare' >script; chmod +x script; ./script"));
    execute("after_exec");
}

STEP(execute_foreign)
{
    rule(0, SYS_getppid, ERROR(EDOM));
    SHOW(execl("foreign", "foreign", NULL));
}

CASE(strict_mode)
{
    IN_CHILD(prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT), puts("may write"),
             syscall(SYS_exit, 3));
    IN_CHILD(prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT), syscall(SYS_getpid));
}

/* New code is translated, and the clock read, though all else is refused. */
CASE(only_the_guests_calls_count)
{
    struct timespec now;

    INSTALL(0, LOAD(nr), UNLESS(SYS_write, 1), ALLOW, UNLESS(SYS_exit_group, 1),
            ALLOW, RETURN(SECCOMP_RET_KILL_PROCESS));
    SHOW(clock_gettime(CLOCK_MONOTONIC_COARSE, &now));
    OK(time(NULL));
    printf("%g\n", strtod("1.5e3", NULL));
}

#ifdef __x86_64__
static int call32(int number, long first, long second, long third)
{
    asm volatile("int $0x80" : "+a"(number) : "b"(first), "c"(second),
                 "d"(third) : "memory", "r8", "r9", "r10", "r11");
    return number;
}

X86_CASE(calls_of_32_bits)
{
    enum { WRITE = 4, CLOSE = 6, GETPID = 20 };
    char *low = mmap((void *)(1 << 28), 4096, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);

    strcpy(low, "low\n");
    SHOW(call32(WRITE, 1, (long)low | 1L << 40, 4));
    SHOW(call32(GETPID, 0, 0, 0) == getpid());
    SHOW(call32(CLOSE, 99, 0, 0));
    SHOW(call32(9999, 0, 0, 0));
    catch_sigsys();
    INSTALL(0, LOAD(arch), UNLESS(AUDIT_ARCH_I386, 1), RETURN(SECCOMP_RET_TRAP),
            ALLOW);
    SHOW(call32(GETPID, 0, 0, 0));
}
#endif
