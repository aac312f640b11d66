/*
 * Handing new code to the cache's writer
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <sys/resource.h>
#include "qemu/log.h"
#include "qemu.h"
#include "user-internals.h"
#include "exec/page-protection.h"
#include "user/page-protection.h"
#include "linux-user/cache/stores.h"
#include "linux-user/cache/tb-cache.h"
#include "linux-user/settings/location.h"
#include "tcg/cache/cache.h"
#include "tcg/cache/log.h"
#include "tcg/links.h"
#include "tcg/store/detach.h"

#define MAX_WAIT_MS 10000
/* The kernel's PROC_PID_INIT_INO. */
#define FIRST_PID_NAMESPACE 0xeffffffcu

typedef struct Advice {
    int advice;
    vaddr start, end;       /* adjacent regions that have yet to get it */
} Advice;

static void give_advice(const Advice *pending)
{
    uintptr_t page_size = qemu_real_host_page_size();
    uintptr_t start = (uintptr_t)g2h_untagged(pending->start) & -page_size;

    madvise((void *)start, (uintptr_t)g2h_untagged(pending->end) - start,
            pending->advice);
}

static int advise_region(void *opaque, target_ulong start, target_ulong end,
                         unsigned long flags)
{
    Advice *pending = opaque;

    if (start != pending->end) {
        give_advice(pending);
        pending->start = start;
    }
    pending->end = end;
    return 0;
}

static void advise_guest_memory(int advice)
{
    Advice pending = { advice };

    walk_memory_regions(&pending, advise_region);
    give_advice(&pending);
}

static int log_fd(void)
{
    FILE *log = qemu_loglevel_mask(LOG_TBCACHE) ? qemu_log_trylock() : NULL;
    int fd = log ? fileno(log) : -1;

    qemu_log_unlock(log);
    return fd;
}

static void keep_due_updates(GArray *updates, TbcStore *store)
{
    for (guint i = updates->len; i-- > 0;) {
        TbcUpdate *update = &g_array_index(updates, TbcUpdate, i);
        TbcError error;

        if (!tbc_update_is_due(update, store, cache_stores.size_limit,
                               &error)) {
            log_cache("%s: not saved: %s", update->identity.object,
                      error.message);
            g_array_remove_index(updates, i);
        }
    }
}

/* The guest would get the SIGXFSZ. */
static bool may_write_files(void)
{
    struct rlimit limit;

    return !getrlimit(RLIMIT_FSIZE, &limit) &&
           limit.rlim_cur >= TBC_MAX_FILE_SIZE;
}

static bool save(GArray *updates, bool exiting, TbcError *error)
{
    g_auto(TbcStore) store = TBC_STORE_CLOSED;
    bool started;

    if (!tbc_store_open(&store, cache_stores.user_dir, cache_stores.user,
                        error) ||
        !tbc_store_is_writable(&store, error)) {
        return false;
    }
    keep_due_updates(updates, &store);
    if (updates->len == 0) {
        return true;
    }
    /* A writer would be this process's child, for the next program to see. */
    if (!exiting && tbc_adopts_orphans()) {
        return may_write_files()
               ? tbc_write_now(&cache_stores, updates, link_patch, NULL, error)
               : tbc_fail(error, "the size of files is limited");
    }

    /*
     * Without the guest's memory the fork is quick, and the writer holds on to
     * no shared memory and no lock on a mapped file.
     */
    advise_guest_memory(MADV_DONTFORK);
    started = tbc_start_writer(&cache_stores, &store, updates, link_patch,
                               log_fd());
    advise_guest_memory(MADV_DOFORK);
    return started || tbc_fail(error, "cannot start the writer");
}

bool cache_save_now(uint64_t *blocks, uint64_t *size, TbcError *error)
{
    g_autoptr(GArray) updates = tb_cache_updates();
    TbcWritten written = { };
    bool saved;

    for (guint i = 0; i < updates->len; i++) {
        g_array_index(updates, TbcUpdate, i).is_forced = true;
    }
    saved = tbc_write_now(&cache_stores, updates, link_patch, &written, error);
    *blocks = written.new_blocks;
    *size = written.bytes ?: *size;
    return saved;
}

static bool is_in_pid_namespace(void)
{
    struct stat status;

    return stat("/proc/self/ns/pid", &status) ||
           status.st_ino != FIRST_PID_NAMESPACE;
}

/* When process 1 of a container ends, the kernel kills all the writers. */
static void wait_if_container_may_end(void)
{
    g_auto(TbcStore) store = TBC_STORE_CLOSED;

    if (getppid() <= 1 && (getpid() == 1 || is_in_pid_namespace()) &&
        tbc_store_open(&store, cache_stores.user_dir, cache_stores.user,
                       NULL)) {
        tbc_store_wait(&store, MAX_WAIT_MS);
    }
}

static bool cache_ends_with_container(void)
{
    return g_str_has_prefix(cache_stores.user_dir, CONTAINER_OWN_CACHES "/");
}

static bool has_stopped;

void tb_cache_stop_saving(void)
{
    has_stopped = true;
}

void tb_cache_save(bool exiting)
{
    /* A tracer would see the writer, and a lender saves for its borrower. */
    if (!cache_stores.user_dir || has_stopped || task_is_borrower() ||
        (thread_cpu && get_task_state(thread_cpu)->guest.tracee.is_traced)) {
        return;
    }
    if (exiting && cache_ends_with_container() && getpid() == 1) {
        return;
    }
    WITH_MMAP_LOCK_GUARD() {
        g_autoptr(GArray) updates = tb_cache_updates();
        TbcError error;

        if (updates->len && !save(updates, exiting, &error)) {
            log_cache("%s: not saved: %s", cache_stores.user_dir,
                      error.message);
        }
    }
    if (exiting && !cache_ends_with_container()) {
        wait_if_container_may_end();
    }
}

/* The parent saves what was translated so far. */
void tb_cache_fork_child(void)
{
    tb_cache_forget_updates();
}
