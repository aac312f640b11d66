/*
 * Merging journals into a store's images, in a process of its own
 *
 * That process is forked while other threads may hold any lock, so all that it
 * runs must do without malloc() and stdio streams.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdio.h>
#include <time.h>
#include <unistd.h>
#include "tcg/store/detach.h"
#include "tcg/store/draft.h"
#include "tcg/store/listing.h"
#include "tcg/store/writer.h"

/*
 * An image is rewritten whole, which is not worth doing for each compiler of a
 * build that finds a few more blocks.  A small addition to a large image waits
 * until rewriting stays under this rate.
 */
#define SMALL_FRACTION              32
#define REWRITE_BYTES_PER_SECOND    (4 << 20)

typedef struct Writer {
    const TbcStores *stores;
    GArray *updates;
    TbcPatchFn *patch;
    int log_fd;
    TbcWritten written;
    TbcError error;         /* the last */
} Writer;

const TbcImage *tbc_load(const char *path, uid_t user,
                         const TbcHeader *identity, const uint8_t *guest,
                         TbcMapMode mode, TbcError *error)
{
    g_auto(TbcStore) store = TBC_STORE_CLOSED;
    const TbcImage *image;

    if (!tbc_store_open(&store, path, user, error)) {
        return NULL;
    }
    image = tbc_store_map(&store, tbc_image_name(identity->key), mode, error);
    if (image && (image->guest_address != identity->guest_address ||
                  image->guest_size != identity->guest_size ||
                  !tbc_image_was_made_from(image, guest))) {
        tbc_fail(error, "the guest's code has changed");
        g_clear_pointer(&image, tbc_store_unmap);
    }
    return image;
}

static bool is_worthwhile(const TbcUpdate *update, const TbcImage *old,
                          uint64_t size_limit, TbcError *error)
{
    size_t added = tbc_journal_size(update->journal, old);
    size_t size = old ? old->file_size : 0;

    if (added == 0) {
        return tbc_fail(error, "nothing is new");
    }
    if (size + added > MIN(size_limit, TBC_MAX_CODE_SIZE)) {
        return tbc_fail(error, "the image would be over the size limit");
    }
    if (update->is_forced) {
        return true;
    }
    /* Each container would otherwise make its own copy of every large image. */
    if (update->shared_size >= REWRITE_BYTES_PER_SECOND &&
        added < update->shared_size / SMALL_FRACTION) {
        return tbc_fail(error, "little is new to the system's image");
    }
    if (added < size / SMALL_FRACTION &&
        (uint64_t)(time(NULL) - old->written) <
            size / REWRITE_BYTES_PER_SECOND) {
        return tbc_fail(error, "little is new, and the image is recent");
    }
    return true;
}

bool tbc_update_is_due(const TbcUpdate *update, TbcStore *store,
                       uint64_t size_limit, TbcError *error)
{
    TbcName name = tbc_image_name(update->identity.key);
    const TbcImage *old = NULL;
    bool is_due;

    if (!update->replaces) {
        old = tbc_store_map(store, name, TBC_MAP_PEEK, NULL);
    }
    is_due = is_worthwhile(update, old, size_limit, error);
    g_clear_pointer(&old, tbc_store_unmap);
    return is_due;
}

/* Whatever the next process would load, so that the update hides nothing. */
static const TbcImage *load_old(const TbcStores *stores,
                                const TbcUpdate *update)
{
    const TbcImage *old = tbc_load(stores->user_dir, stores->user,
                                   &update->identity, update->guest,
                                   TBC_MAP_READ, NULL);

    if (!old && stores->system_dir) {
        old = tbc_load(stores->system_dir, stores->system_user,
                       &update->identity, update->guest, TBC_MAP_READ, NULL);
    }
    if (old && !tbc_image_check_tables(old, NULL)) {
        g_clear_pointer(&old, tbc_store_unmap);
    }
    return old;
}

static const TbcImage *build(const Writer *writer, const TbcUpdate *update,
                             const TbcImage *old, TbcBuilder **builder,
                             TbcError *error)
{
    const TbcImage *image;

    if (!is_worthwhile(update, old, writer->stores->size_limit, error)) {
        return NULL;
    }
    *builder = tbc_builder_new(&update->identity, old);
    if (!*builder) {
        tbc_fail_errno(error, "build the image");
        return NULL;
    }
    tbc_journal_replay(update->journal, old, *builder);
    image = tbc_builder_finish(*builder, update->guest, writer->patch);

    /* Last, so that it vouches for the content that the image now names. */
    if (!tbc_journal_matches(update->journal, update->guest) ||
        (old && !tbc_image_was_made_from(old, update->guest))) {
        tbc_fail(error, "the guest's file has changed since it was translated");
        return NULL;
    }
    return image;
}

/* Returns the number of blocks in the new image, or 0. */
static uint32_t write_image(Writer *writer, TbcStore *store,
                            const TbcUpdate *update, TbcError *error)
{
    int draft = tbc_store_begin_draft(store, update->identity.key, error);
    g_autoptr(TbcBuilder) builder = NULL;
    const TbcImage *old, *image;
    uint32_t old_count;

    if (draft < 0) {
        return 0;
    }
    old = load_old(writer->stores, update);
    old_count = old ? tbc_block_count(old) : 0;
    if (update->is_forced && !tbc_journal_size(update->journal, old)) {
        g_clear_pointer(&old, tbc_store_unmap);
        tbc_store_discard(store, draft, update->identity.key);
        return old_count;
    }
    image = build(writer, update, old, &builder, error);
    g_clear_pointer(&old, tbc_store_unmap);
    if (!image) {
        tbc_store_discard(store, draft, update->identity.key);
        return 0;
    }
    if (!tbc_store_publish(store, draft, image, error)) {
        return 0;
    }
    writer->written.new_blocks += tbc_block_count(image) - old_count;
    writer->written.bytes += image->file_size;
    return tbc_block_count(image);
}

static bool log_outcome(int fd, const TbcHeader *identity, uint32_t blocks,
                        const TbcError *error)
{
    char line[sizeof(identity->object) + sizeof(error->message) + 100];
    int length;

    if (blocks) {
        length = sprintf(line, "tbcache: %s: saved %u blocks in %s\n",
                         identity->object, blocks,
                         tbc_image_name(identity->key).text);
    } else {
        length = sprintf(line, "tbcache: %s: not saved: %s\n",
                         identity->object, error->message);
    }
    return write(fd, line, length) == length;
}

static void write_images(void *opaque)
{
    Writer *writer = opaque;
    const TbcStores *stores = writer->stores;
    g_auto(TbcStore) store = TBC_STORE_CLOSED;

    if (!tbc_store_open(&store, stores->user_dir, stores->user,
                        &writer->error)) {
        return;
    }
    for (guint i = 0; i < writer->updates->len; i++) {
        const TbcUpdate *update = &g_array_index(writer->updates, TbcUpdate, i);
        TbcError error = { 0 };
        uint32_t blocks = write_image(writer, &store, update, &error);

        if (*error.message) {
            writer->error = error;
        }
        if (writer->log_fd >= 0) {
            log_outcome(writer->log_fd, &update->identity, blocks, &error);
        }
    }
    tbc_store_prune(&store, stores->size_limit, &(TbcRemoved) { 0 });
}

bool tbc_start_writer(const TbcStores *stores, TbcStore *store,
                      GArray *updates, TbcPatchFn *patch, int log_fd)
{
    Writer writer = { stores, updates, patch, log_fd };
    int kept[] = { tbc_store_announce_writer(store), log_fd };
    TbcJob job = { write_images, &writer, kept, G_N_ELEMENTS(kept) };
    bool started = tbc_detach(&job);

    close(kept[0]);
    return started;
}

bool tbc_write_now(const TbcStores *stores, GArray *updates, TbcPatchFn *patch,
                   TbcWritten *written, TbcError *error)
{
    Writer writer = { stores, updates, patch, -1 };

    if (updates->len) {
        write_images(&writer);
    }
    if (written) {
        *written = writer.written;
    }
    *error = writer.error;
    return !*error->message;
}
