/*
 * Runs the guest's C library function in place of the host's
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <dlfcn.h>
#include <sys/syscall.h>
#include "lid/call/call.h"
#include "lid/call/marshal.h"
#include "lid/object/module.h"
#include "linux-user/sandbox/libc-functions.h"
#include "linux-user/task/call.h"

typedef struct Function Function;
typedef void Runner(Function *function, LidRegs *regs);

struct Function {
    const char *name;
    Runner *run;
    int index;                  /* of the argument that needs care */
    uintptr_t guest;
};

static bool matches(const char *patterns, const char *name)
{
    g_auto(GStrv) list = g_strsplit(patterns, " ", 0);

    for (char **pattern = list; *pattern; pattern++) {
        if (g_pattern_match_simple(*pattern, name)) {
            return true;
        }
    }
    return false;
}

bool libc_function_is_harmless(const char *name)
{
    return !g_str_equal(name, "memfd_create") && matches(
        "mem* __mem* rawmemchr __rawmemchr str* __str* stp* __stp* *wcs* "
        "*wmem* __bzero mb* wc*tomb* bcmp bcopy bzero *explicit_bzero* index "
        "rindex ffs* "
        "isal* isblank iscntrl isdigit isgraph islower isprint ispunct isspace "
        "isupper isxdigit isw* *isinf* *isnan* *finite* to*er __ctype_* "
        "ato? atoll *abs *div frexp* ldexp* modf* scalbn* copysign* qsort* "
        "bsearch *sprintf* *snprintf* *sscanf __isoc23_strto* __xpg_* "
        "*alloc *memalign __errno_location __h_errno_location __fdelt_chk "
        "*getauxval getpagesize *getenv *setjmp *longjmp* *context "
        "pthread_mutex* pthread_cond* pthread_rwlock* pthread_spin* "
        "pthread_barrier* pthread_attr* pthread_once pthread_equal "
        "pthread_getspecific __pthread_key_create sem_init sem_destroy "
        "sem_*wait sem_post sig*set sigismember __sched_cpu* *locale "
        "localeconv nl_langinfo* gmtime* timegm difftime time gettimeofday "
        "clock_gettime clock_getres hton? ntoh? inet_* in6addr_* gai_strerror "
        "dl* __cxa_* __tls_get_addr __stack_chk_* _IO_2_1_*", name);
}

bool libc_function_differs(const char *name)
{
    return matches("epoll_ctl epoll_*wait* semctl *ftw* fts* glob* __*xstat* "
                   "*v*printf* *v*scanf* *vsyslog* vwarn* verr* aio_* lio_* "
                   "clone vfork ptrace", name);
}

static void run_plain(Function *function, LidRegs *regs)
{
    if (!function->guest) {
        int saved_errno = errno;

        function->guest = lid_guest_symbol(function->name);
        errno = saved_errno;
    }
    if (!function->guest || libc_function_differs(function->name)) {
        lid_fatal("under a seccomp filter, a native library cannot call %s",
                  function->name);
    }
    regs->slots = LID_STACK_WINDOW;
    lid_marshal_untyped(LID_GUEST, function->guest, regs);
}

static void run_open(Function *function, LidRegs *regs)
{
    uint64_t *flags = &regs->gpr[function->index];

    *flags = (uint32_t)call_guest_open_flags(*flags);
    run_plain(function, regs);
}

static void run_fcntl(Function *function, LidRegs *regs)
{
    int command = regs->gpr[1];

    (command == F_SETFL ? run_open : run_plain)(function, regs);
    if (command == F_GETFL && (int)regs->gpr[0] >= 0) {
        regs->gpr[0] = call_host_open_flags(regs->gpr[0]);
    }
}

static void run_stat(Function *function, LidRegs *regs)
{
    struct stat *host = (struct stat *)regs->gpr[function->index];
    struct target_stat guest;

    regs->gpr[function->index] = host ? (uintptr_t)&guest : 0;
    run_plain(function, regs);
    if ((int)regs->gpr[0] == 0) {
        *host = (struct stat) {
            .st_dev = guest.st_dev, .st_ino = guest.st_ino,
            .st_mode = guest.st_mode, .st_nlink = guest.st_nlink,
            .st_uid = guest.st_uid, .st_gid = guest.st_gid,
            .st_rdev = guest.st_rdev, .st_size = guest.st_size,
            .st_blksize = guest.st_blksize, .st_blocks = guest.st_blocks,
            .st_atim = { guest.target_st_atime, guest.target_st_atime_nsec },
            .st_mtim = { guest.target_st_mtime, guest.target_st_mtime_nsec },
            .st_ctim = { guest.target_st_ctime, guest.target_st_ctime_nsec },
        };
    }
}

/* For what the host may have made before there was a filter. */
static void run_owners(Function *function, LidRegs *regs)
{
    if (!regs->gpr[0] || lid_emulator.owns((void *)regs->gpr[0])) {
        run_plain(function, regs);
    } else {
        regs->slots = 0;
        lid_host_invoke(dlsym(RTLD_DEFAULT, function->name), regs, regs);
    }
}

/* Returns -1 unless both machines give the call the same arguments. */
static int guest_call_number(int host)
{
#define SAME(name) { __NR_##name, TARGET_NR_##name }
    static const struct {
        int host, guest;
    } numbers[] = {
        SAME(read), SAME(write), SAME(close), SAME(getpid), SAME(getppid),
        SAME(gettid), SAME(getuid), SAME(geteuid), SAME(getgid), SAME(getegid),
        SAME(getsid), SAME(getpgid), SAME(kill), SAME(tgkill), SAME(futex),
        SAME(getrandom), SAME(getcpu), SAME(sched_yield), SAME(membarrier),
        SAME(sched_getaffinity), SAME(sched_setaffinity), SAME(mlock2),
        SAME(mbind), SAME(memfd_create), SAME(socket), SAME(mkdirat),
        SAME(unlinkat), SAME(renameat2), SAME(getdents64), SAME(statx),
        SAME(copy_file_range), SAME(clock_gettime), SAME(uname), SAME(prctl),
    };
    /* Linux numbers its newer calls alike on all machines. */
    const int first_common = __NR_pidfd_send_signal;

    for (int i = 0; i < ARRAY_SIZE(numbers); i++) {
        if (numbers[i].host == host) {
            return numbers[i].guest;
        }
    }
    return __NR_read == TARGET_NR_read ||
           (host >= first_common && host != __NR_openat2) ? host : -1;
}

static void run_syscall(Function *function, LidRegs *regs)
{
    if ((int)regs->gpr[0] == __NR_openat) {
        regs->gpr[0] = TARGET_NR_openat;
        run_open(function, regs);
    } else {
        regs->gpr[0] = guest_call_number(regs->gpr[0]);
        run_plain(function, regs);
    }
}

void *libc_function_new(const char *name)
{
    static const Function special[] = {
        { "open open64 __open_2 __open64_2 shm_open mkostemp* pipe2",
          run_open, 1 },
        { "openat openat64 __openat_2 __openat64_2", run_open, 2 },
        { "fcntl fcntl64", run_fcntl, 2 },
        { "stat stat64 lstat lstat64 fstat fstat64", run_stat, 1 },
        { "fstatat fstatat64", run_stat, 2 },
        { "readdir* closedir rewinddir dirfd freeaddrinfo", run_owners },
        { "syscall", run_syscall, 3 },
        { "*", run_plain },
    };
    const Function *kind = special;
    Function *function;

    while (!matches(kind->name, name)) {
        kind++;
    }
    function = g_memdup2(kind, sizeof(*kind));
    function->name = name;
    return function;
}

void libc_function_run(const LidClosure *closure, LidRegs *regs)
{
    Function *function = closure->data;

    function->run(function, regs);
}
