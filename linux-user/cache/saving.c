/*
 * Handing new code to the cache's writer
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/log.h"
#include "qemu.h"
#include "user-internals.h"
#include "exec/page-protection.h"
#include "user/page-protection.h"
#include "linux-user/cache/stores.h"
#include "linux-user/cache/tb-cache.h"
#include "tcg/cache/cache.h"
#include "tcg/cache/log.h"
#include "tcg/links.h"
#include "tcg/store/detach.h"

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
    if (!exiting && tbc_adopts_orphans()) {
        return tbc_fail(error, "the writer would be a visible child");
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
    WITH_MMAP_LOCK_GUARD() {
        g_autoptr(GArray) updates = tb_cache_updates();
        TbcError error;

        if (updates->len && !save(updates, exiting, &error)) {
            log_cache("%s: not saved: %s", cache_stores.user_dir,
                      error.message);
        }
    }
}

/* The parent saves what was translated so far. */
void tb_cache_fork_child(void)
{
    tb_cache_forget_updates();
}
