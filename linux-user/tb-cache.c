/*
 * Connects the translation cache to the guest's objects and system calls
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/log.h"
#include "qemu/units.h"
#include "qemu.h"
#include "elf.h"
#include "exec/page-protection.h"
#include "user/page-protection.h"
#include "user-mmap.h"
#include "linux-user/code/checked.h"
#include "linux-user/gate.h"
#include "linux-user/guest-object.h"
#include "linux-user/log.h"
#include "linux-user/report.h"
#include "linux-user/settings.h"
#include "linux-user/tb-cache.h"
#include "tcg/cache/cache.h"
#include "tcg/cache/detach.h"
#include "tcg/cache/key.h"
#include "tcg/cache/placement.h"
#include "tcg/cache/seed.h"
#include "tcg/cache/writer.h"
#include "tcg/links.h"

#define GUEST_ADDRESS_BITS 47

#define log_cache(format, ...) \
    qemu_log_mask(LOG_TBCACHE, "tbcache: " format "\n", ##__VA_ARGS__)

static bool is_private(vaddr pc)
{
    return gate_is_at(pc) || code_is_checked(pc);
}

static const TbCacheClient client = {
    .is_private = is_private,
    .translated_blocks = &report_blocks.translated,
    .loaded_blocks = &report_blocks.from_cache,
};

static const char *ruled_out;
static bool enabled;
static TbcStores stores;

static bool has_seed;
static TbcDigest seed;
static int address_bits;

/* The file that this thread opened last, if a loader may be about to map it. */
static __thread int opened_fd = -1;

void tb_cache_rule_out(const char *reason)
{
    ruled_out = reason;
}

/* Everyone follows the system cache's seed, or its images would be useless. */
static void open_system_store(const char *dir)
{
    g_auto(TbcStore) store = TBC_STORE_CLOSED;
    TbcError error;

    has_seed = tbc_store_open(&store, dir, 0, &error) &&
               tbc_store_read_seed(&store, &seed, &error);
    if (has_seed) {
        stores.system_dir = dir;
    } else {
        log_cache("%s: not used: %s", dir, error.message);
    }
}

static bool find_seed(TbcStore *store, TbcError *error)
{
    if (tbc_store_read_seed(store, &seed, error)) {
        return true;
    }
    log_cache("miss: objects get new addresses: no seed: %s", error->message);
    return tbc_store_is_writable(store, error) &&
           tbc_store_make_seed(store, &seed, error);
}

static void open_user_store(const char *dir)
{
    g_auto(TbcStore) store = TBC_STORE_CLOSED;
    TbcError error;
    bool is_open = tbc_store_open(&store, dir, stores.user, NULL) ||
                   (tbc_store_create(dir, 0700, &error) &&
                    tbc_store_open(&store, dir, stores.user, &error));

    if (is_open && (has_seed || find_seed(&store, &error))) {
        stores.user_dir = dir;
        has_seed = true;
    } else {
        log_cache("%s: not used: %s", dir, error.message);
    }
}

static const char *why_off(void)
{
    if (ruled_out) {
        return ruled_out;
    }
    if (!settings.tb_cache && !settings.tb_cache_system) {
        return "no directory is set";
    }
    return tb_cache_key_init();
}

void tb_cache_start(void)
{
    const char *reason = why_off();

    tb_cache_init(&client, &stores);
    if (reason) {
        log_cache("off: %s", reason);
        return;
    }
    stores.user = geteuid();
    stores.size_limit = settings.tb_cache_size;
    if (settings.tb_cache_system) {
        open_system_store(settings.tb_cache_system);
    }
    if (settings.tb_cache && !settings.secure) {
        open_user_store(settings.tb_cache);
    }
    enabled = has_seed;
    /* The stack is at the top of the host's address space. */
    address_bits = MIN(64 - clz64((uintptr_t)&reason), GUEST_ADDRESS_BITS);
}

/* Set-uid programs keep their ASLR. */
static bool places_objects(void)
{
    return enabled && !settings.secure;
}

/* Returns the size in memory of a movable ELF file, or 0. */
static uint64_t movable_size(const Elf64_Ehdr *header, size_t size)
{
    const Elf64_Phdr *segments;
    uint64_t start = UINT64_MAX, end = 0;

    if (size < sizeof(*header) || memcmp(header->e_ident, ELFMAG, SELFMAG) ||
        header->e_type != ET_DYN || header->e_machine != EM_X86_64 ||
        header->e_phoff % __alignof__(*segments) || header->e_phoff > size ||
        header->e_phnum > (size - header->e_phoff) / sizeof(*segments)) {
        return 0;
    }
    segments = (const void *)header + header->e_phoff;
    for (int i = 0; i < header->e_phnum; i++) {
        if (segments[i].p_type == PT_LOAD) {
            start = MIN(start, segments[i].p_vaddr & TARGET_PAGE_MASK);
            end = MAX(end, segments[i].p_vaddr + segments[i].p_memsz);
        }
    }
    return end > start ? end - start : 0;
}

/* Returns 0 unless @length bytes are room for the object in @fd. */
static vaddr place(int fd, vaddr length)
{
    union {
        Elf64_Ehdr header;
        uint8_t bytes[TBC_IDENTITY_BYTES];
    } head;
    struct stat status;
    TbcDigest identity;
    size_t size;

    if (fstat(fd, &status) || !S_ISREG(status.st_mode)) {
        return 0;
    }
    size = MIN(status.st_size, sizeof(head));
    if (pread(fd, &head, size, 0) != size ||
        movable_size(&head.header, size) - 1 >= length) {
        return 0;
    }
    identity = tbc_object_identity(&head, status.st_size);
    for (int choice = 0; choice < TBC_PLACEMENT_CHOICES; choice++) {
        vaddr address = tbc_preferred_address(seed, identity, choice, length,
                                              address_bits);

        if (!address || page_check_range_empty(address, address + length - 1)) {
            return address;
        }
    }
    return 0;
}

vaddr tb_cache_place_elf(vaddr hint, vaddr length, int fd)
{
    /* QEMU's address for a program is always the same, if the host has it. */
    if (!places_objects() || (hint && !(hint >> address_bits))) {
        return hint;
    }
    return place(fd, length) ?: hint;
}

vaddr tb_cache_place_mapping(vaddr hint, vaddr length, int prot, int flags,
                             int fd, off_t offset)
{
    if (!places_objects() || hint || offset ||
        (flags & (MAP_TYPE | MAP_FIXED | MAP_FIXED_NOREPLACE)) != MAP_PRIVATE) {
        return hint;
    }
    if (flags & MAP_ANONYMOUS) {
        /* To align an object to more than a page, glibc first reserves room. */
        fd = prot == PROT_NONE && !(flags & MAP_NORESERVE) ? opened_fd : -1;
    }
    if (fd < 0 || fd != opened_fd) {
        return hint;
    }
    opened_fd = -1;
    return place(fd, length);
}

int tb_cache_opened(int fd, int flags)
{
    if (fd >= 0 && (flags & O_ACCMODE) == O_RDONLY) {
        opened_fd = fd;
    }
    return fd;
}

/* Code for an address that will not come again would only fill the cache. */
static bool has_steady_address(const GuestObject *object)
{
    return object->bias == 0 ||
           tbc_is_preferred_address(object->text_start, address_bits) ||
           (object->bias <= elf_et_dyn_base &&
            elf_et_dyn_base - object->bias < 1 * GiB);
}

void tb_cache_object_added(const GuestObject *object)
{
    GArray *segments = lid_elf_info(object->elf)->segments;
    GBytes *file = lid_elf_bytes(object->elf);

    if (!enabled) {
        return;
    }
    if (!has_steady_address(object)) {
        log_cache("%s: miss: it is at a random address", object->path);
        return;
    }
    for (guint i = 0; i < segments->len; i++) {
        LidElfSegment *segment = &g_array_index(segments, LidElfSegment, i);
        vaddr start = object->bias + segment->address;
        vaddr skipped = start & ~TARGET_PAGE_MASK;

        if (segment->executable && segment->file_size > 0 &&
            segment->file_size < TBC_MAX_GUEST_SIZE / 2 &&
            segment->offset % TARGET_PAGE_SIZE == skipped &&
            segment->offset < g_bytes_get_size(file) &&
            segment->file_size <= g_bytes_get_size(file) - segment->offset) {
            tb_cache_add_segment(&(TbCacheSegment) {
                .path = object->path,
                .file = file,
                .file_offset = segment->offset - skipped,
                .start = start - skipped,
                .size = TARGET_PAGE_ALIGN(skipped + segment->file_size),
                .variant = object->gate_digest,
            });
        }
    }
}

void tb_cache_object_removed(const GuestObject *object)
{
    tb_cache_drop_range(object->text_start, object->text_end - 1,
                        "it was unmapped");
}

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

        if (!tbc_update_is_due(update, store, stores.size_limit, &error)) {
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

    if (!tbc_store_open(&store, stores.user_dir, stores.user, error) ||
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
    started = tbc_start_writer(&stores, &store, updates, link_patch, log_fd());
    advise_guest_memory(MADV_DOFORK);
    return started || tbc_fail(error, "cannot start the writer");
}

void tb_cache_save(bool exiting)
{
    if (!stores.user_dir) {
        return;
    }
    WITH_MMAP_LOCK_GUARD() {
        g_autoptr(GArray) updates = tb_cache_updates();
        TbcError error;

        if (updates->len && !save(updates, exiting, &error)) {
            log_cache("%s: not saved: %s", stores.user_dir, error.message);
        }
    }
}

/* The parent saves what was translated so far. */
void tb_cache_fork_child(void)
{
    tb_cache_forget_updates();
}
