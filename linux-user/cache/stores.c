/*
 * Opening the translation cache's stores
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/log.h"
#include "qemu.h"
#include "user-internals.h"
#include "linux-user/cache/stores.h"
#include "linux-user/cache/tb-cache.h"
#include "linux-user/code/checked.h"
#include "linux-user/guest/cpu.h"
#include "linux-user/passthrough/gate.h"
#include "linux-user/passthrough/kept-index.h"
#include "linux-user/report/counts.h"
#include "linux-user/settings/location.h"
#include "linux-user/settings/settings.h"
#include "tcg/cache/cache.h"
#include "tcg/cache/key.h"
#include "tcg/cache/log.h"
#include "tcg/store/seed.h"

static bool is_private(vaddr pc)
{
    return gate_is_at(pc) || code_is_checked(pc);
}

static const TbCacheClient client = {
    .is_private = is_private,
    .translated_blocks = &report_blocks.translated,
    .loaded_blocks = &report_blocks.from_cache,
};

TbcStores cache_stores;
TbcDigest cache_seed;
bool cache_has_seed;

static const char *ruled_out;

void tb_cache_rule_out(const char *reason)
{
    ruled_out = reason;
}

const char *cache_why_ruled_out(void)
{
    return ruled_out ?: guest_why_uncached(cpu_env(thread_cpu));
}

/* Everyone follows the system cache's seed, or its images would be useless. */
static void open_system_store(const char *dir)
{
    g_auto(TbcStore) store = TBC_STORE_CLOSED;
    TbcError error;

    if (!settings.secure && !strcmp(dir, CONTAINER_HOSTS_CACHE)) {
        cache_stores.system_user = TBC_HOSTS_ROOT;
    }
    cache_has_seed =
        tbc_store_open(&store, dir, cache_stores.system_user, &error) &&
        tbc_store_read_seed(&store, &cache_seed, &error);
    if (cache_has_seed) {
        cache_stores.system_dir = dir;
    } else {
        log_cache("%s: not used: %s", dir, error.message);
    }
}

static bool find_seed(TbcStore *store, TbcError *error)
{
    if (tbc_store_read_seed(store, &cache_seed, error)) {
        return true;
    }
    log_cache("miss: objects get new addresses: no seed: %s", error->message);
    return tbc_store_is_writable(store, error) &&
           tbc_store_make_seed(store, &cache_seed, error);
}

static void open_user_store(const char *dir)
{
    g_auto(TbcStore) store = TBC_STORE_CLOSED;
    TbcError error;
    bool is_open = tbc_store_open(&store, dir, cache_stores.user, NULL) ||
                   (tbc_store_create(dir, 0700, &error) &&
                    tbc_store_open(&store, dir, cache_stores.user, &error));

    if (is_open && (cache_has_seed || find_seed(&store, &error))) {
        cache_stores.user_dir = dir;
        cache_has_seed = true;
        lid_index_save(&store);
    } else {
        log_cache("%s: not used: %s", dir, error.message);
    }
}

static const char *why_off(void)
{
    g_autoptr(GBytes) features = guest_cpu_features(cpu_env(thread_cpu));

    if (cache_why_ruled_out()) {
        return cache_why_ruled_out();
    }
    if (!settings.tb_cache && !settings.tb_cache_system) {
        return "no directory is set";
    }
    return tb_cache_key_init(features);
}

void tb_cache_start(void)
{
    const char *reason = why_off();

    tb_cache_init(&client, &cache_stores);
    if (reason) {
        log_cache("off: %s", reason);
        return;
    }
    cache_stores.user = geteuid();
    cache_stores.size_limit = settings.tb_cache_size;
    if (settings.tb_cache_system) {
        open_system_store(settings.tb_cache_system);
    }
    if (settings.tb_cache && !settings.secure) {
        open_user_store(settings.tb_cache);
    }
    if (cache_has_seed) {
        guest_object_observe(&cache_observer);
    }
}
