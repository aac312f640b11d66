/*
 * A native library's threads and signals are the guest's
 *
 * The guest's pthread_create starts each thread, at the library's own routine.
 * So it has guest TLS for callbacks, and takes signals as any other.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <limits.h>
#include <pthread.h>
#include "lid/call/call.h"
#include "lid/libc/imports.h"

typedef void Destructor(void *value);

static Destructor *destructors[PTHREAD_KEYS_MAX];
static __thread bool exit_is_watched;

void lid_block_guest_signals(sigset_t *old)
{
    sigset_t set;

    sigfillset(&set);
    sigdelset(&set, SIGSEGV);
    sigdelset(&set, SIGBUS);
    pthread_sigmask(SIG_BLOCK, &set, old);
}

static int create_host_thread(pthread_t *thread, const pthread_attr_t *attr,
                              void *(*routine)(void *), void *arg)
{
    sigset_t mask;
    int error;

    lid_block_guest_signals(&mask);
    error = pthread_create(thread, attr, routine, arg);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    return error;
}

/* Of the attributes, the stack's do not matter: the call has its own. */
static int wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attr,
                               void *(*routine)(void *), void *arg)
{
    int state = PTHREAD_CREATE_JOINABLE, error;
    pthread_t detached;

    if (!lid_thread.current) {
        return create_host_thread(thread, attr, routine, arg);
    }
    if (attr) {
        pthread_attr_getdetachstate(attr, &state);
    }
    error = lid_call_guest_libc("pthread_create",
                                (uintptr_t)(state ? &detached : thread), 0,
                                (uintptr_t)routine, (uintptr_t)arg);
    if (!error && state == PTHREAD_CREATE_DETACHED) {
        *thread = detached;
        lid_call_guest_libc("pthread_detach", detached);
    }
    return error;
}

/* The guest's attributes may be larger, and hold memory of its heap. */
static int wrap_pthread_getattr_np(pthread_t thread, pthread_attr_t *attr)
{
    uint64_t room[16];
    uintptr_t guests = (uintptr_t)room;
    size_t size, guard;
    int error, state;
    void *stack;

    if (!lid_emulator.owns((void *)thread)) {
        return pthread_getattr_np(thread, attr);
    }
    error = lid_call_guest_libc("pthread_getattr_np", thread, guests);
    if (error) {
        return error;
    }
    lid_call_guest_libc("pthread_attr_getstack", guests, (uintptr_t)&stack,
                        (uintptr_t)&size);
    lid_call_guest_libc("pthread_attr_getguardsize", guests, (uintptr_t)&guard);
    lid_call_guest_libc("pthread_attr_getdetachstate", guests,
                        (uintptr_t)&state);
    lid_call_guest_libc("pthread_attr_destroy", guests);
    pthread_attr_init(attr);
    pthread_attr_setstack(attr, stack, size);
    pthread_attr_setguardsize(attr, guard);
    return pthread_attr_setdetachstate(attr, state);
}

static pthread_t wrap_pthread_self(void)
{
    if (!lid_thread.guest_self && lid_thread.current) {
        uintptr_t self = lid_call_guest_libc("pthread_self", 0);

        lid_thread.guest_self = self;
    }
    return lid_thread.guest_self ?: pthread_self();
}

static int wrap_pthread_key_create(pthread_key_t *key, Destructor *destructor)
{
    int error = pthread_key_create(key, destructor);

    if (!error) {
        destructors[*key] = destructor;
    }
    return error;
}

static int wrap_pthread_key_delete(pthread_key_t key)
{
    if (key < PTHREAD_KEYS_MAX) {
        destructors[key] = NULL;
    }
    return pthread_key_delete(key);
}

/* The host would run them when the thread can no longer call back. */
static void run_destructors(void *unused)
{
    exit_is_watched = false;
    for (pthread_key_t key = 0; key < PTHREAD_KEYS_MAX; key++) {
        Destructor *destructor = destructors[key];
        void *value = destructor ? pthread_getspecific(key) : NULL;

        if (value) {
            pthread_setspecific(key, NULL);
            destructor(value);
        }
    }
}

static void watch_thread_exit(void)
{
    static uint32_t guest_key_plus_one;
    uint32_t key = g_atomic_int_get(&guest_key_plus_one) - 1;

    exit_is_watched = true;
    if (key == UINT32_MAX) {
        if ((int)lid_call_guest_libc("pthread_key_create", (uintptr_t)&key,
                                     (uintptr_t)run_destructors)) {
            return;
        }
        /* Threads that race here each make a key, and any of them will do. */
        g_atomic_int_set(&guest_key_plus_one, key + 1);
    }
    lid_call_guest_libc("pthread_setspecific", key, 1);
}

static int wrap_pthread_setspecific(pthread_key_t key, const void *value)
{
    if (!exit_is_watched && value && lid_thread.current) {
        watch_thread_exit();
    }
    return pthread_setspecific(key, value);
}

/* A thread that the guest does not know keeps its signals blocked. */
static int wrap_pthread_sigmask(int how, const sigset_t *set, sigset_t *old)
{
    return lid_thread.current ?
           (int)lid_call_guest_libc("pthread_sigmask", how, (uintptr_t)set,
                                    (uintptr_t)old) :
           pthread_sigmask(how, NULL, old);
}

static int wrap_sigprocmask(int how, const sigset_t *set, sigset_t *old)
{
    int error = wrap_pthread_sigmask(how, set, old);

    if (error) {
        errno = error;
    }
    return error ? -1 : 0;
}

/* pthread_cancel only interrupts the guest's own cancellation points. */
const LidImport lid_cancellable_imports[] = {
    LID_FORWARD("read"), LID_FORWARD("__read_chk"), LID_FORWARD("readv"),
    LID_FORWARD("recv"), LID_FORWARD("__recv_chk"), LID_FORWARD("recvfrom"),
    LID_VARIADIC("__recvfrom_chk", LID_IMPORT_GUEST), LID_FORWARD("recvmsg"),
    LID_FORWARD("write"), LID_FORWARD("writev"), LID_FORWARD("send"),
    LID_FORWARD("sendto"), LID_FORWARD("sendmsg"),
    LID_FORWARD("accept"), LID_FORWARD("accept4"), LID_FORWARD("connect"),
    LID_FORWARD("poll"), LID_FORWARD("__poll_chk"), LID_FORWARD("ppoll"),
    LID_FORWARD("select"), LID_FORWARD("pselect"), LID_FORWARD("waitpid"),
    LID_FORWARD("sleep"), LID_FORWARD("usleep"), LID_FORWARD("nanosleep"),
    LID_FORWARD("clock_nanosleep"), LID_FORWARD("pthread_testcancel"),
    { NULL }
};

const LidImport lid_own_thread_imports[] = {
    LID_WRAP("pthread_create", create_host_thread),
    { NULL }
};

const LidImport lid_thread_imports[] = {
    LID_WRAP("pthread_create", wrap_pthread_create),
    LID_WRAP("pthread_self", wrap_pthread_self),
    LID_EMULATE("pthread_key_create", wrap_pthread_key_create),
    LID_EMULATE("pthread_key_delete", wrap_pthread_key_delete),
    LID_EMULATE("pthread_setspecific", wrap_pthread_setspecific),
    LID_FORWARD("pthread_setcancelstate"), LID_FORWARD("pthread_setcanceltype"),
    LID_FORWARD("pthread_exit"), LID_OWNER("pthread_join", 0),
    LID_OWNER("pthread_tryjoin_np", 0), LID_OWNER("pthread_timedjoin_np", 0),
    LID_OWNER("pthread_detach", 0), LID_OWNER("pthread_kill", 0),
    LID_OWNER("pthread_cancel", 0), LID_OWNER("pthread_getname_np", 0),
    LID_OWNER("pthread_setname_np", 0), LID_OWNER("pthread_getaffinity_np", 0),
    LID_OWNER("pthread_setaffinity_np", 0),
    LID_OWNER("pthread_getschedparam", 0),
    LID_OWNER("pthread_setschedparam", 0),
    LID_OWNER("pthread_getcpuclockid", 0),
    LID_WRAP("pthread_getattr_np", wrap_pthread_getattr_np),

    LID_WRAP("pthread_sigmask", wrap_pthread_sigmask),
    LID_WRAP("sigprocmask", wrap_sigprocmask),
    LID_FORWARD("sigaction"), LID_FORWARD("signal"),
    LID_FORWARD("__sysv_signal"), LID_FORWARD("sigaltstack"),
    LID_FORWARD("sigsuspend"), LID_FORWARD("sigpending"),
    LID_FORWARD("sigwait"), LID_FORWARD("sigwaitinfo"),
    LID_FORWARD("sigtimedwait"), LID_FORWARD("raise"), LID_FORWARD("kill"),
    LID_FORWARD("pause"),
    { NULL }
};
