/*
 * One process traces another
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "filters.h"
#include "registers.h"

static pid_t child;

static int next_stop(pid_t pid)
{
    int status = status_of(pid);

    printf("status 0x%x\n", status & ~WCOREFLAG);
    get_registers(pid);
    return status;
}

static int resume(enum __ptrace_request request, long sig)
{
    ptrace(request, child, 0, sig);
    return next_stop(child);
}

#define TRACE(options, ...)                                 \
    do {                                                    \
        child = fork();                                     \
        if (!child) {                                       \
            ptrace(PTRACE_TRACEME, 0, 0, 0);                \
            kill(getpid(), SIGSTOP);                        \
            _exit((__VA_ARGS__));                           \
        }                                                   \
        next_stop(child);                                   \
        ptrace(PTRACE_SETOPTIONS, child, 0, options);       \
    } while (0)

static void show_siginfo(void)
{
    siginfo_t info;

    ptrace(PTRACE_GETSIGINFO, child, 0, &info);
    printf("signal %d, code 0x%x\n", info.si_signo, info.si_code);
}

static long message(void)
{
    long value;

    ptrace(PTRACE_GETEVENTMSG, child, 0, &value);
    return value;
}

CASE(breakpoints_and_steps)
{
    Floats floats;
    struct iovec vector = { &floats, sizeof(floats) };
    char *path;
    int memory;

    plus_five(0);
    TRACE(0, plus_five(1) + plus_five(2));
    asprintf(&path, "/proc/%d/mem", child);
    memory = open(path, O_RDWR);
    SHOW(pwrite(memory, BREAKPOINT, sizeof(BREAKPOINT) - 1, (long)plus_five));
    resume(PTRACE_CONT, 0);
    show_siginfo();
    SHOW(PC - (long)plus_five);
    SHOW(CALL_NUMBER + 2);
    ptrace(PTRACE_POKETEXT, child, plus_five, *(long *)plus_five);
    PC = (long)plus_five;
    ARGUMENT = 20;
    set_registers(child);
    move_floats(child, &floats, false);
    THIRD_VECTOR(floats) = 1234;
    move_floats(child, &floats, true);
    resume(PTRACE_SINGLESTEP, 0);
    show_siginfo();
    printf("+%lld, result %lld, flags %lld\n", PC - (long)plus_five,
           RESULT, SYSTEM_FLAGS);
    memset(&floats, 0, sizeof(floats));
    SHOW(ptrace(PTRACE_GETREGSET, child, NT_FPREGSET, &vector));
    printf("%u 0x%x\n", (unsigned)THIRD_VECTOR(floats), FLOAT_MODES(floats));
    SHOW(ptrace(PTRACE_PEEKDATA, child, 8, 0));
    SHOW(ptrace(PTRACE_PEEKUSER, child, 3, 0));
    SHOW(ptrace(PTRACE_CONT, child, 0, 99));
    SHOW(ptrace(PTRACE_CONT, getpid(), 0, 0));
    resume(PTRACE_CONT, 0);
}

static void on_signal(int sig)
{
    printf("handled %d\n", sig);
}

CASE(signals)
{
    handle(SIGUSR1, on_signal);
    handle(SIGUSR2, on_signal);
    TRACE(PTRACE_O_TRACEEXIT, raise(SIGUSR1), raise(SIGUSR1), raise(SIGUSR1),
          raise(SIGWINCH), raise(SIGTERM), raise(SIGABRT), plus_five(0),
          __atomic_load_n((int *)plus_five(-5), __ATOMIC_RELAXED));
    resume(PTRACE_CONT, 0);
    show_siginfo();
    resume(PTRACE_CONT, 0);
    resume(PTRACE_CONT, SIGUSR2);
    resume(PTRACE_SINGLESTEP, SIGUSR1);
    SHOW(PC == (long)on_signal);
    for (int i = 0; i < 4; i++) {
        resume(PTRACE_CONT, 0);
    }
    show_siginfo();
    resume(PTRACE_CONT, SIGSEGV);
    SHOW(message() & 127);
    resume(PTRACE_CONT, 0);
}

static void show_call(void)
{
    struct __ptrace_syscall_info info;

    SHOW(ptrace(PTRACE_GET_SYSCALL_INFO, child, sizeof(info), &info));
    printf("op %d, arch 0x%x, %ld; call %lld, result %lld\n", info.op,
           info.arch, info.entry.nr, (long long)CALL_NUMBER, RESULT);
}

CASE(system_calls)
{
    TRACE(PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACESECCOMP,
          syscall(SYS_close, 99), SHOW(syscall(SYS_getppid, 0)),
          rule(0, SYS_umask, SECCOMP_RET_TRACE | 42),
          SHOW(syscall(SYS_umask, 99)),
          0);
    for (int i = 0; i < 3; i++) {
        resume(PTRACE_SYSCALL, 0);
        show_call();
    }
    CALL_NUMBER = -1;
    RESULT = 17;
    set_registers(child);
    resume(PTRACE_CONT, 0);
    show_call();
    SHOW(message());
    CALL_NUMBER = SYS_close;
    set_registers(child);
    resume(PTRACE_CONT, 0);
}

STEP(leave)
{
    exit(6);
}

static void *nothing(void *unused)
{
    return unused;
}

static int vfork_and_wait(void)
{
    pid_t pid = vfork();

    if (!pid) {
        _exit(2);
    }
    return status_of(pid);
}

static void follow(void)
{
    pid_t other;

    resume(PTRACE_CONT, 0);
    other = message();
    next_stop(other);
    ptrace(PTRACE_CONT, other, 0, 0);
    next_stop(other);
}

CASE(events)
{
    sigset_t set;

    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    sigprocmask(SIG_BLOCK, &set, NULL);
    TRACE(PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACEVFORKDONE |
          PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC,
          fork() ? 0 : syscall(SYS_exit, 1), vfork_and_wait(),
          in_thread(nothing, NULL), execute("leave"));
    follow();
    follow();
    resume(PTRACE_CONT, 0);
    follow();
    resume(PTRACE_CONT, 0);
    SHOW(message() == child);
    resume(PTRACE_SYSCALL, 0);
    printf("%lld %lld\n", (long long)CALL_NUMBER, RESULT);
    resume(PTRACE_CONT, 0);

    child = vfork();
    if (!child) {
        _exit(ptrace(PTRACE_TRACEME, 0, 0, 0) || execute("leave"));
    }
    next_stop(child);
    resume(PTRACE_DETACH, 0);
}

static void await_sleep(void)
{
    char *path;

    asprintf(&path, "/proc/%d/stat", child);
    while (read_file(AT_FDCWD, path) && !strstr(file_text, ") S ")) {
        usleep(1000);
    }
}

static int start_reader(void)
{
    int ends[2], ready[2];
    char byte;

    pipe(ends);
    pipe(ready);
    child = fork();
    if (!child) {
        write(ready[1], "", 1);
        _exit(read(ends[0], &byte, 1) + 10);
    }
    read(ready[0], &byte, 1);
    await_sleep();
    return ends[1];
}

CASE(attach)
{
    int fd = start_reader();

    SHOW(ptrace(PTRACE_ATTACH, child, 0, 0));
    next_stop(child);
    printf("%lld %lld\n", (long long)CALL_NUMBER, RESULT);
    SHOW(ptrace(PTRACE_ATTACH, child, 0, 0));
    SHOW(ptrace(PTRACE_DETACH, child, 0, 0));
    write(fd, "", 1);
    next_stop(child);
    SHOW(ptrace(PTRACE_ATTACH, child, 0, 0));
}

CASE(seize)
{
    int fd = start_reader();
    siginfo_t info;

    SHOW(ptrace(PTRACE_SEIZE, child, 0, PTRACE_O_TRACEEXIT));
    SHOW(get_registers(child));
    SHOW(ptrace(PTRACE_INTERRUPT, child, 0, 0));
    SHOW(waitid(P_PID, child, &info, WSTOPPED | WNOWAIT));
    printf("%d 0x%x\n", info.si_code, info.si_status);
    next_stop(child);
    kill(child, SIGSTOP);
    resume(PTRACE_CONT, 0);
    ptrace(PTRACE_CONT, child, 0, SIGSTOP);
    SHOW(status_of(child));
    SHOW(ptrace(PTRACE_LISTEN, child, 0, 0));
    kill(child, SIGCONT);
    next_stop(child);
    resume(PTRACE_CONT, 0);
    write(fd, "", 1);
    resume(PTRACE_CONT, SIGCONT);
    SHOW(message());
    resume(PTRACE_CONT, 0);
}

CASE(running_code)
{
    static long flag;
    long one = 1;

    child = fork();
    if (!child) {
        while (!__atomic_load_n(&flag, __ATOMIC_RELAXED)) {
            plus_five(0);
        }
        _exit(8);
    }
    SHOW(ptrace(PTRACE_ATTACH, child, 0, 0));
    next_stop(child);
    SHOW(process_vm_writev(child, &(struct iovec) { &one, 8 }, 1,
                           &(struct iovec) { &flag, 8 }, 1, 0));
    resume(PTRACE_CONT, 0);
}

#ifdef __x86_64__
static long debug_register(int index)
{
    return offsetof(struct user, u_debugreg) + index * sizeof(long);
}

X86_CASE(debug_registers)
{
    static long watched;

    TRACE(0, __atomic_store_n(&watched, 3, __ATOMIC_RELAXED), plus_five(1));
    SHOW(ptrace(PTRACE_POKEUSER, child, debug_register(0), -4096L));
    SHOW(ptrace(PTRACE_POKEUSER, child, debug_register(4), 0));
    SHOW(ptrace(PTRACE_POKEUSER, child, debug_register(0), &watched));
    SHOW(ptrace(PTRACE_POKEUSER, child, debug_register(1), plus_five));
    SHOW(ptrace(PTRACE_POKEUSER, child, debug_register(7), 0x90005));
    for (int i = 0; i < 2; i++) {
        resume(PTRACE_CONT, 0);
        show_siginfo();
        SHOW(ptrace(PTRACE_PEEKUSER, child, debug_register(6), 0) & 15);
        SHOW(ptrace(PTRACE_PEEKDATA, child, &watched, 0));
        SHOW(PC == (long)plus_five);
    }
    resume(PTRACE_CONT, 0);
}
#else
ARM_CASE(register_sets)
{
    uint64_t tls, tags;

    TRACE(PTRACE_O_TRACESYSGOOD, SHOW(close(99)), 0);
    SHOW(MOVE_SET(PTRACE_GETREGSET, child, NT_ARM_TLS, tls));
    SHOW(tls == (uintptr_t)__builtin_thread_pointer());
    SHOW(MOVE_SET(PTRACE_GETREGSET, child, NT_ARM_TAGGED_ADDR_CTRL, tags));
    SHOW(tags);
    SHOW(MOVE_SET(PTRACE_GETREGSET, child, NT_ARM_SVE, tags));
    SHOW(ptrace(12, child, 0, &regs));
    regs.regs[7] = 77;
    regs.pstate = 0xa0000000;
    set_registers(child);
    get_registers(child);
    SHOW(regs.pstate >> 28);

    resume(PTRACE_SYSCALL, 0);
    SHOW(regs.regs[7]);
    regs.regs[7] = 5;
    ARGUMENT = 0;
    set_registers(child);
    resume(PTRACE_SYSCALL, 0);
    SHOW(regs.regs[7]);
    kill(child, SIGWINCH);
    resume(PTRACE_CONT, 0);
    SHOW(regs.regs[7]);
    resume(PTRACE_CONT, 0);
}

static int read_nothing(void)
{
    int ends[2];
    char byte;

    pipe(ends);
    return SHOW(read(ends[0], &byte, 1));
}

/* The tracer sees it ready to start again, until a handler runs. */
ARM_CASE(interrupted_call)
{
    handle(SIGUSR1, on_signal);
    TRACE(0, read_nothing());
    for (int i = 0; i < 2; i++) {
        ptrace(PTRACE_CONT, child, 0, 0);
        await_sleep();
        kill(child, SIGUSR1);
        next_stop(child);
        printf("%d %lld 0x%x\n", CALL_NUMBER, RESULT,
               (unsigned)ptrace(PTRACE_PEEKTEXT, child, PC, 0));
    }
    resume(PTRACE_CONT, SIGUSR1);
}

ARM_CASE(step_over_a_call)
{
    TRACE(0, close(99));
    while ((unsigned)ptrace(PTRACE_PEEKTEXT, child, PC, 0) != 0xd4000001) {
        ptrace(PTRACE_SINGLESTEP, child, 0, 0);
        status_of(child);
        get_registers(child);
    }
    resume(PTRACE_SINGLESTEP, 0);
    show_siginfo();
    SHOW(RESULT);
    resume(PTRACE_CONT, 0);
}
#endif
