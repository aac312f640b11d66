/*
 * Merging journals into a store's images, in a process of its own
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TCG_STORE_WRITER_H
#define TCG_STORE_WRITER_H

#include "tcg/image/journal.h"
#include "tcg/store/store.h"

typedef struct TbcStores {
    const char *user_dir;   /* either may be NULL */
    const char *system_dir;
    uid_t user, system_user;
    uint64_t size_limit;    /* of the user's store */
} TbcStores;

/* What to add to one image. */
typedef struct TbcUpdate {
    TbcHeader identity;
    TbcJournal *journal;
    const uint8_t *guest;   /* the segment, in a mapping of its file */
    bool replaces;          /* the stored file is known to be unusable */
    bool is_forced;         /* however little is new */
    uint32_t shared_size;   /* of the system's image, if that is in use */
} TbcUpdate;

typedef struct TbcWritten {
    uint64_t new_blocks, bytes;
} TbcWritten;

/* Maps an image of the store at @path, if it was made from @guest. */
const TbcImage *tbc_load(const char *path, uid_t user,
                         const TbcHeader *identity, const uint8_t *guest,
                         TbcMapMode mode, TbcError *error);

/* A quick look, to spare starting a writer that would do nothing. */
bool tbc_update_is_due(const TbcUpdate *update, TbcStore *store,
                       uint64_t size_limit, TbcError *error);

/* Starts the writer.  It explains itself on @log_fd, unless that is -1. */
bool tbc_start_writer(const TbcStores *stores, TbcStore *store,
                      GArray *updates, TbcPatchFn *patch, int log_fd);

/* Does the writer's work in this process. @written may be NULL. */
bool tbc_write_now(const TbcStores *stores, GArray *updates, TbcPatchFn *patch,
                   TbcWritten *written, TbcError *error);

#endif
