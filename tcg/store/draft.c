/*
 * Drafts: how an image gets into a store
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>
#include "tcg/store/draft.h"
#include "tcg/store/store-files.h"

/* Writers must not pile up behind one that is stuck. */
#define DRAFT_LOCK_MS   10000

/*
 * An image has one draft name, and the draft is also its lock.  So a killed
 * writer leaves at most one file, which the next writer takes over.
 */
int tbc_store_begin_draft(TbcStore *store, TbcDigest key, TbcError *error)
{
    TbcName name = tbc_name_of(key, DRAFT_SUFFIX);

    for (;;) {
        int fd = openat(store->fd, name.text, O_WRONLY | O_CREAT | OPEN_FLAGS,
                        0600);
        struct stat status;

        if (fd < 0) {
            tbc_fail_open(store->fd, name.text, "open the draft", error);
            return -1;
        }
        if (!tbc_lock_within(fd, LOCK_EX, DRAFT_LOCK_MS)) {
            tbc_fail_errno(error, "lock the draft");
        } else if (!tbc_has_name(store, fd, name.text)) {
            /* The previous writer has published it. */
            close(fd);
            continue;
        } else if (tbc_is_trusted_file(store, fd, &status, error)) {
            return fd;
        }
        close(fd);
        return -1;
    }
}

static bool write_all(int fd, const uint8_t *data, size_t size)
{
    while (size) {
        ssize_t written = write(fd, data, size);

        if (written < 0) {
            return false;
        }
        data += written;
        size -= written;
    }
    return true;
}

/* After a crash, the checksum makes a torn image a miss. */
bool tbc_store_publish(TbcStore *store, int draft, const TbcImage *image,
                       TbcError *error)
{
    if (ftruncate(draft, 0) ||
        !write_all(draft, (const uint8_t *)image, image->file_size) ||
        fchmod(draft, tbc_file_mode(store)) ||
        renameat(store->fd, tbc_name_of(image->key, DRAFT_SUFFIX).text,
                 store->fd, tbc_image_name(image->key).text)) {
        tbc_fail_errno(error, "write the image");
        tbc_store_discard(store, draft, image->key);
        return false;
    }
    tbc_note_use(draft, image, false);
    close(draft);
    return true;
}

void tbc_store_discard(TbcStore *store, int draft, TbcDigest key)
{
    unlinkat(store->fd, tbc_name_of(key, DRAFT_SUFFIX).text, 0);
    close(draft);
}
