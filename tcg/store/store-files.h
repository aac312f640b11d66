/*
 * The files in a store, for the code that reads and writes them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TCG_STORE_STORE_FILES_H
#define TCG_STORE_STORE_FILES_H

#include <fcntl.h>
#include "tcg/store/store.h"

#define KEY_DIGITS      32
#define IMAGE_SUFFIX    ".tbc"
#define DRAFT_SUFFIX    ".tbd"
#define SEED_NAME       "address-seed.tbs"
#define LID_INDEX_NAME "installed-lids.tbi"
/* For locks that are held only for an instant, unless the holder is stopped. */
#define BRIEF_LOCK_MS   100
/* O_NONBLOCK: opening a FIFO must not hang. */
#define OPEN_FLAGS      (O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC | O_NOCTTY)

TbcName tbc_name_of(TbcDigest key, const char *suffix);
mode_t tbc_file_mode(TbcStore *store);

bool tbc_is_trusted(const struct stat *status, uid_t user, const char *what,
                    TbcError *error);
bool tbc_is_trusted_file(TbcStore *store, int fd, struct stat *status,
                         TbcError *error);

/* Opens a trusted file for reading, or returns -1. */
int tbc_open_file(TbcStore *store, TbcName name, struct stat *status,
                  TbcError *error);
void tbc_note_use(int fd, const TbcImage *image, bool was_sealed);
bool tbc_fail_open(int dir, const char *name, const char *action,
                   TbcError *error);

bool tbc_lock_within(int fd, int operation, int milliseconds);
bool tbc_has_name(TbcStore *store, int fd, const char *name);

#endif
