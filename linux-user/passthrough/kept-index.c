/*
 * The index of the installed LIDs, kept in the user's cache
 *
 * The file is a digest of the key and the index, and then the index. So a
 * stale, damaged or half-written one is only a miss.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/units.h"
#include <sys/resource.h>
#include "linux-user/passthrough/kept-index.h"
#include "linux-user/settings/settings.h"
#include "tcg/store/store-files.h"

#define MAX_SIZE (16 * MiB)

static GString *unsaved;

static TbcDigest digest_of(const GString *key, const GString *index)
{
    TbcDigest digest = { 0 };

    tbc_digest_add(&digest, key->str, key->len);
    tbc_digest_add(&digest, index->str, index->len);
    return digest;
}

GString *lid_index_recall(const GString *key)
{
    g_auto(TbcStore) store = TBC_STORE_CLOSED;
    g_autoptr(GString) index = g_string_new(NULL);
    TbcDigest digest;
    struct stat status;
    bool is_read = false;
    int fd = tbc_store_open(&store, settings.tb_cache, geteuid(), NULL) ?
             tbc_open_file(&store, (TbcName) { LID_INDEX_NAME }, &status, NULL)
             : -1;

    if (fd < 0) {
        return NULL;
    }
    if (status.st_size >= sizeof(digest) && status.st_size <= MAX_SIZE) {
        g_string_set_size(index, status.st_size - sizeof(digest));
        is_read = read(fd, &digest, sizeof(digest)) == sizeof(digest) &&
                  read(fd, index->str, index->len) == index->len;
    }
    close(fd);
    return is_read && tbc_digest_equal(digest, digest_of(key, index)) ?
           g_steal_pointer(&index) : NULL;
}

void lid_index_remember(const GString *key, const GString *index)
{
    TbcDigest digest = digest_of(key, index);

    unsaved = g_string_new_len((char *)&digest, sizeof(digest));
    g_string_append_len(unsaved, index->str, index->len);
}

void lid_index_save(TbcStore *store)
{
    g_autoptr(GString) content = g_steal_pointer(&unsaved);
    struct rlimit limit;
    int fd;

    /* The guest would get the SIGXFSZ. */
    if (!content || !tbc_store_is_writable(store, NULL) ||
        getrlimit(RLIMIT_FSIZE, &limit) || limit.rlim_cur < content->len) {
        return;
    }
    unlinkat(store->fd, LID_INDEX_NAME, 0);
    fd = openat(store->fd, LID_INDEX_NAME,
                O_WRONLY | O_CREAT | O_EXCL | OPEN_FLAGS, 0600);
    if (fd >= 0) {
        if (qemu_write_full(fd, content->str, content->len) != content->len ||
            fchmod(fd, tbc_file_mode(store))) {
            unlinkat(store->fd, LID_INDEX_NAME, 0);
        }
        close(fd);
    }
}
