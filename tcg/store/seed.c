/*
 * A store's seed, from which guest objects get their addresses
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <unistd.h>
#include "tcg/store/seed.h"
#include "tcg/store/store-files.h"

typedef struct SeedFile {
    TbcDigest seed;
    TbcDigest checksum;
} SeedFile;

static TbcDigest seed_checksum(const SeedFile *file)
{
    TbcDigest checksum = { 0 };

    tbc_digest_add_value(&checksum, file->seed);
    return checksum;
}

static bool read_seed(int fd, TbcDigest *seed, TbcError *error)
{
    SeedFile file;

    if (pread(fd, &file, sizeof(file), 0) != sizeof(file) ||
        !tbc_digest_equal(file.checksum, seed_checksum(&file))) {
        return tbc_fail(error, "the file is damaged");
    }
    *seed = file.seed;
    return true;
}

bool tbc_store_read_seed(TbcStore *store, TbcDigest *seed, TbcError *error)
{
    struct stat status;
    int fd = tbc_open_file(store, (TbcName) { SEED_NAME }, &status, error);
    bool found = fd >= 0 && read_seed(fd, seed, error);

    if (fd >= 0) {
        close(fd);
    }
    return found;
}

static bool write_seed(TbcStore *store, int fd, TbcDigest *seed)
{
    SeedFile file;

    if (getrandom(&file.seed, sizeof(file.seed), GRND_NONBLOCK) < 0) {
        return false;
    }
    file.checksum = seed_checksum(&file);
    *seed = file.seed;
    return pwrite(fd, &file, sizeof(file), 0) == sizeof(file) &&
           !ftruncate(fd, sizeof(file)) && !fchmod(fd, tbc_file_mode(store));
}

bool tbc_store_make_seed(TbcStore *store, TbcDigest *seed, TbcError *error)
{
    struct rlimit limit;
    struct stat status;
    bool made;
    int fd;

    /* The guest would get the SIGXFSZ. */
    if (!getrlimit(RLIMIT_FSIZE, &limit) && limit.rlim_cur < sizeof(SeedFile)) {
        errno = EFBIG;
        return tbc_fail_errno(error, "write the seed");
    }
    if (!fstatat(store->fd, SEED_NAME, &status, AT_SYMLINK_NOFOLLOW) &&
        (!S_ISREG(status.st_mode) || status.st_nlink > 1 ||
         !tbc_is_trusted(&status, store->user, "file", NULL))) {
        unlinkat(store->fd, SEED_NAME, 0);
    }
    fd = openat(store->fd, SEED_NAME, O_RDWR | O_CREAT | OPEN_FLAGS, 0600);
    if (fd < 0) {
        return tbc_fail_errno(error, "create the seed");
    }
    /* Processes that start together must agree on one seed. */
    made = (tbc_lock_within(fd, LOCK_EX, BRIEF_LOCK_MS) &&
            (read_seed(fd, seed, NULL) || write_seed(store, fd, seed))) ||
           tbc_fail_errno(error, "write the seed");
    close(fd);
    return made;
}
