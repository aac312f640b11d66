/*
 * Keeping the host's addresses within the guest's
 *
 * An arm64 kernel maps downwards from 2^48, and the guest sees what native
 * libraries allocate. But the kernel leaves room for RLIMIT_STACK, so after an
 * exec with the guest's 2^47 added to that, even the C library and its TLS lie
 * low. The new emulator takes the addition off again.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <fcntl.h>
#include <glib.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <unistd.h>
#include "linux-user/guest/machine.h"
#include "linux-user/memory/low-addresses.h"
#include "linux-user/settings/location.h"

#define LOW_END (UINT64_C(1) << guest_machine->address_bits)

/* Above the cache's libraries, and where the sanitizers expect mappings. */
#define HEAP_START (LOW_END - (UINT64_C(1) << 40))

#define RANDOM_RANGE (UINT64_C(1) << 36)

static size_t host_page_size(void)
{
    return getauxval(AT_PAGESZ);
}

static uintptr_t first_stack(void)
{
    return getauxval(AT_RANDOM);
}

int low_addresses_bits(void)
{
    return MIN(64 - __builtin_clzl(first_stack()), guest_machine->address_bits);
}

bool low_addresses_request(void)
{
    struct rlimit limit;

    if (first_stack() < LOW_END || getrlimit(RLIMIT_STACK, &limit) ||
        limit.rlim_cur >= LOW_END) {
        return false;
    }
    limit.rlim_cur += LOW_END;
    return !setrlimit(RLIMIT_STACK, &limit);
}

/* Returns the true limit, or 0 if it had no addition. */
static rlim_t withdraw(void)
{
    struct rlimit limit;

    if (first_stack() < LOW_END || getrlimit(RLIMIT_STACK, &limit) ||
        limit.rlim_cur / LOW_END != 1) {
        return 0;
    }
    limit.rlim_cur -= LOW_END;
    setrlimit(RLIMIT_STACK, &limit);
    return limit.rlim_cur;
}

void low_addresses_withdraw(void)
{
    withdraw();
}

/* The C library has read the limit already. */
static void set_thread_stack_size(rlim_t size)
{
    pthread_attr_t attributes;

    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, MAX(size, PTHREAD_STACK_MIN));
    pthread_setattr_default_np(&attributes);
}

static uintptr_t randomness(void)
{
    uint64_t random;

    if (getrandom(&random, sizeof(random), GRND_NONBLOCK) < 0) {
        return 0;
    }
    return random % RANDOM_RANGE & -host_page_size();
}

static void *reserve(void *address, size_t size, int flags)
{
    return mmap(address, size, PROT_NONE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
}

/* The call sets all of these at once, so the others are read first. */
static bool set_break(uintptr_t address)
{
    struct prctl_mm_map map = { .start_brk = address, .brk = address,
                                .exe_fd = -1 };
    int fd = open("/proc/self/stat", O_RDONLY | O_CLOEXEC);
    char text[2048] = "", *at;
    uint64_t field[52] = { 0 };

    if (fd < 0) {
        return false;
    }
    at = read(fd, text, sizeof(text) - 1) > 0 ? strrchr(text, ')') : NULL;
    close(fd);
    for (int i = 3; i < G_N_ELEMENTS(field) && at; i++) {
        at = strchr(at + 1, ' ');
        if (at) {
            sscanf(at, "%" SCNu64, &field[i]);
        }
    }
    map.start_code = field[26];
    map.end_code = field[27];
    map.start_stack = field[28];
    map.start_data = address - 2;
    map.end_data = address - 1;
    map.arg_start = field[48];
    map.arg_end = field[49];
    map.env_start = field[50];
    map.env_end = field[51];
    return !prctl(PR_SET_MM, PR_SET_MM_MAP, &map, sizeof(map), 0) &&
           !brk((void *)address);
}

/*
 * The break follows the executable, which stays high. This runs before the
 * first malloc, which makes do with mmap if the break can only be blocked.
 */
static void move_heap(void)
{
    uintptr_t old = (uintptr_t)sbrk(0), page_size = host_page_size();

    if (old >= LOW_END && !location_is_static() &&
        !set_break(HEAP_START + randomness())) {
        reserve((void *)((old + page_size - 1) & -page_size), page_size,
                MAP_FIXED_NOREPLACE);
    }
}

static void (*const before_malloc)(void)
    __attribute__((used, section(".preinit_array"))) = move_heap;

static void start_again(void)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autoptr(GPtrArray) command = g_ptr_array_new();
    g_autofree char *words = NULL;
    size_t size;

    /* Unlike argv, this has the words for a loader that was run by name. */
    if (!self || !g_file_get_contents("/proc/self/cmdline", &words, &size,
                                      NULL)) {
        return;
    }
    for (char *word = words; word < words + size; word += strlen(word) + 1) {
        g_ptr_array_add(command, word);
    }
    g_ptr_array_add(command, NULL);
    if (low_addresses_request()) {
        execv(self, (char **)command->pdata);
        withdraw();
    }
}

/* Without the exec, fill the high gaps. What is mapped already stays there. */
static void fence_off(void)
{
    uintptr_t end = LOW_END - host_page_size() - randomness();

    for (size_t size = LOW_END / 2; size >= host_page_size();) {
        uintptr_t start = (uintptr_t)reserve(NULL, size, 0);

        if (start != (uintptr_t)MAP_FAILED && start < end) {
            munmap((void *)start, MIN(size, end - start));
        }
        if (start == (uintptr_t)MAP_FAILED && size == LOW_END / 2) {
            return;     /* RLIMIT_AS */
        }
        if (start < end || start == (uintptr_t)MAP_FAILED) {
            size /= 2;
        }
    }
}

/* Runs after the static build has had its chance to hand over. */
static void __attribute__((constructor(102))) stay_low(void)
{
    rlim_t stack_size = withdraw();

    if (stack_size) {
        set_thread_stack_size(stack_size);
    }
    /* The vDSO lies where the kernel maps. */
    if (getauxval(AT_SYSINFO_EHDR) >= LOW_END) {
        /* Neither the auxiliary vector nor capabilities survive an exec. */
        if (!stack_size && !location_is_static() && !location_from_binfmt() &&
            !getauxval(AT_SECURE)) {
            start_again();
        }
        fence_off();
    }
}
