/*
 * A store: a directory of images, and the rules for trusting them
 *
 * Many processes read, write and empty one store at once.  An image only ever
 * appears by rename and is never changed in place, so readers take no lock.
 * Nothing that the writer calls here uses malloc().
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TCG_STORE_STORE_H
#define TCG_STORE_STORE_H

#include <sys/stat.h>
#include "tcg/image/image.h"

typedef struct TbcStore {
    int fd;
    uid_t user;             /* trusted, as root is */
    struct stat status;
} TbcStore;

#define TBC_STORE_CLOSED { .fd = -1 }

typedef struct TbcName {
    char text[sizeof("0123456789abcdef0123456789abcdef.tbc")];
} TbcName;

TbcName tbc_image_name(TbcDigest key);

/* Creates the directory and its parents, unless that is another user's job. */
bool tbc_store_create(const char *path, mode_t mode, TbcError *error);

/*
 * As a @user: root, or the root of a host that this user namespace has no name
 * for. The latter counts only on a read-only mount.
 */
#define TBC_HOSTS_ROOT ((uid_t)-1)

/* Trusts only what @user or root owns and nobody else may write. */
bool tbc_store_open(TbcStore *store, const char *path, uid_t user,
                    TbcError *error);
void tbc_store_close(TbcStore *store);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TbcStore, tbc_store_close)

bool tbc_store_is_writable(TbcStore *store, TbcError *error);

typedef enum TbcMapMode {
    TBC_MAP_PEEK,           /* check only the header */
    TBC_MAP_READ,
    TBC_MAP_EXECUTE,        /* also counts as a use */
} TbcMapMode;

/* Maps a trusted and intact image, read-only. */
const TbcImage *tbc_store_map(TbcStore *store, TbcName name, TbcMapMode mode,
                              TbcError *error);
void tbc_store_unmap(const TbcImage *image);

/* Waits until no writer is at work.  Returns false if time runs out. */
bool tbc_store_wait(TbcStore *store, int milliseconds);

/* Makes tbc_store_wait() wait, until this descriptor's last copy is closed. */
int tbc_store_announce_writer(TbcStore *store);

#endif
