/*
 * A store: a directory of images, and the rules for trusting them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>
#include "tcg/cache/store.h"

#define KEY_DIGITS      32
#define IMAGE_SUFFIX    ".tbc"
#define DRAFT_SUFFIX    ".tbd"
#define SEED_NAME       "address-seed.tbs"
/* For locks that are held only for an instant, unless the holder is stopped. */
#define BRIEF_LOCK_MS   100
/* Writers must not pile up behind one that is stuck. */
#define DRAFT_LOCK_MS   10000
#define MAX_LISTED      (1 << 20)
/* O_NONBLOCK: opening a FIFO must not hang. */
#define OPEN_FLAGS      (O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC | O_NOCTTY)

typedef struct SeedFile {
    TbcDigest seed;
    TbcDigest checksum;
} SeedFile;

static TbcName name_of(TbcDigest key, const char *suffix)
{
    TbcName name;

    snprintf(name.text, sizeof(name.text), "%016" PRIx64 "%016" PRIx64 "%s",
             key.high, key.low, suffix);
    return name;
}

TbcName tbc_image_name(TbcDigest key)
{
    return name_of(key, IMAGE_SUFFIX);
}

static bool is_trusted(const struct stat *status, uid_t user, const char *what,
                       TbcError *error)
{
    if (status->st_uid != user && status->st_uid != 0) {
        return tbc_fail(error, "the %s belongs to user %u",
                        what, status->st_uid);
    }
    if (status->st_mode & (S_IWGRP | S_IWOTH)) {
        return tbc_fail(error, "other users may write to the %s",
                        what);
    }
    return true;
}

/* Explains a failed open with O_NOFOLLOW. */
static bool fail_open(int dir, const char *name, const char *action,
                      TbcError *error)
{
    struct stat status;

    tbc_fail_errno(error, action);
    if (errno != ENOENT && !fstatat(dir, name, &status, AT_SYMLINK_NOFOLLOW) &&
        S_ISLNK(status.st_mode)) {
        tbc_fail(error, "will not %s: it is a symbolic link", action);
    }
    return false;
}

/* A trailing slash or dot would make O_NOFOLLOW follow a link. */
static size_t length_without_trailer(const char *path)
{
    size_t length = strlen(path);

    while (length > 1 && (path[length - 1] == '/' ||
                          !strncmp(path + length - 2, "/.", 2))) {
        length--;
    }
    return length;
}

bool tbc_store_create(const char *path, mode_t mode, TbcError *error)
{
    g_autofree char *directory = g_strndup(path, length_without_trailer(path));
    g_autofree char *parent = g_path_get_dirname(directory);
    struct stat status;

    if (!lstat(directory, &status)) {
        return true;
    }
    if (errno != ENOENT || !strcmp(parent, directory)) {
        return tbc_fail_errno(error, "create the directory");
    }
    if (!tbc_store_create(parent, mode, error)) {
        return false;
    }
    /* With another user's $HOME, root would lock them out of ~/.cache. */
    if (geteuid() == 0 && !stat(parent, &status) && status.st_uid != 0 &&
        !(status.st_mode & S_IWOTH)) {
        return tbc_fail(error, "%s belongs to user %u", parent, status.st_uid);
    }
    if (mkdir(directory, mode)) {
        return errno == EEXIST || tbc_fail_errno(error, "create the directory");
    }
    /* Undo the umask. */
    chmod(directory, mode);
    return true;
}

bool tbc_store_open(TbcStore *store, const char *path, uid_t user,
                    TbcError *error)
{
    size_t length = length_without_trailer(path);
    char directory[PATH_MAX];

    if (length >= sizeof(directory)) {
        return tbc_fail(error, "the directory's name is too long");
    }
    g_strlcpy(directory, path, length + 1);
    store->user = user;
    store->fd = open(directory, O_RDONLY | O_DIRECTORY | OPEN_FLAGS);
    if (store->fd < 0) {
        return fail_open(AT_FDCWD, directory, "open the directory", error);
    }
    if (fstat(store->fd, &store->status)) {
        tbc_fail_errno(error, "examine the directory");
    } else if (is_trusted(&store->status, user, "directory", error)) {
        return true;
    }
    tbc_store_close(store);
    return false;
}

void tbc_store_close(TbcStore *store)
{
    if (store->fd >= 0) {
        close(store->fd);
        store->fd = -1;
    }
}

bool tbc_store_is_writable(TbcStore *store, TbcError *error)
{
    struct statvfs volume = { .f_bavail = 1 };

    fstatvfs(store->fd, &volume);
    if (store->status.st_uid != geteuid() ||
        !(store->status.st_mode & S_IWUSR) || volume.f_flag & ST_RDONLY) {
        return tbc_fail(error, "the directory is read-only");
    }
    if (volume.f_flag & ST_NOEXEC) {
        return tbc_fail(error, "the file system is mounted noexec");
    }
    if (volume.f_blocks && !volume.f_bavail) {
        return tbc_fail(error, "the disk is full");
    }
    return true;
}

static bool is_trusted_file(TbcStore *store, int fd, struct stat *status,
                            TbcError *error)
{
    if (fstat(fd, status)) {
        return tbc_fail_errno(error, "examine the file");
    }
    if (!S_ISREG(status->st_mode)) {
        return tbc_fail(error, "the file is not a regular file");
    }
    return is_trusted(status, store->user, "file", error);
}

static int open_file(TbcStore *store, TbcName name, size_t *size,
                     TbcError *error)
{
    int fd = openat(store->fd, name.text, O_RDONLY | OPEN_FLAGS);
    struct stat status;

    if (fd < 0) {
        fail_open(store->fd, name.text, "open the file", error);
        return -1;
    }
    if (!is_trusted_file(store, fd, &status, error)) {
        close(fd);
        return -1;
    }
    *size = status.st_size;
    return fd;
}

static const TbcImage *map_file(int fd, size_t size, TbcMapMode mode,
                                TbcError *error)
{
    int prot = PROT_READ | (mode == TBC_MAP_EXECUTE ? PROT_EXEC : 0);
    /* The checksum is about to read every page. */
    int flags = MAP_PRIVATE | (mode == TBC_MAP_PEEK ? 0 : MAP_POPULATE);
    TbcHeader header = { 0 };
    void *data;

    /* Refuse a huge foreign file before mapping it. */
    if (pread(fd, &header, sizeof(header), 0) < 0) {
        tbc_fail_errno(error, "read the file");
        return NULL;
    }
    if (!tbc_header_check(&header, size, error)) {
        return NULL;
    }
    data = mmap(NULL, size, prot, flags, fd, 0);
    if (data == MAP_FAILED) {
        tbc_fail_errno(error, "map the file");
        return NULL;
    }
    if (mode != TBC_MAP_PEEK && !tbc_image_parse(data, size, error)) {
        munmap(data, size);
        return NULL;
    }
    return data;
}

const TbcImage *tbc_store_map(TbcStore *store, TbcName name, TbcMapMode mode,
                              TbcError *error)
{
    const TbcImage *image;
    size_t size;
    int fd = open_file(store, name, &size, error);

    if (fd < 0) {
        return NULL;
    }
    image = map_file(fd, size, mode, error);
    if (image && strcmp(tbc_image_name(image->key).text, name.text)) {
        tbc_fail(error, "the file was made for another key");
        tbc_store_unmap(image);
        image = NULL;
    }
    if (image && mode == TBC_MAP_EXECUTE) {
        /* The modification time is the last use: many mounts lack atime. */
        futimens(fd, NULL);
    }
    close(fd);
    return image;
}

void tbc_store_unmap(const TbcImage *image)
{
    munmap((void *)image, image->file_size);
}

/* Only a store that root has opened to everyone is for sharing. */
static mode_t file_mode(TbcStore *store)
{
    return store->status.st_uid == 0 ? store->status.st_mode & 0644 : 0600;
}

static bool lock_within(int fd, int operation, int milliseconds)
{
    for (int waited = 0, pause; flock(fd, operation | LOCK_NB);
         waited += pause) {
        if (errno != EWOULDBLOCK || waited >= milliseconds) {
            return false;
        }
        pause = 1 + waited / 8;
        g_usleep(pause * 1000);
    }
    return true;
}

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
    size_t size;
    int fd = open_file(store, (TbcName) { SEED_NAME }, &size, error);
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
           !ftruncate(fd, sizeof(file)) && !fchmod(fd, file_mode(store));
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
         !is_trusted(&status, store->user, "file", NULL))) {
        unlinkat(store->fd, SEED_NAME, 0);
    }
    fd = openat(store->fd, SEED_NAME, O_RDWR | O_CREAT | OPEN_FLAGS, 0600);
    if (fd < 0) {
        return tbc_fail_errno(error, "create the seed");
    }
    /* Processes that start together must agree on one seed. */
    made = (lock_within(fd, LOCK_EX, BRIEF_LOCK_MS) &&
            (read_seed(fd, seed, NULL) || write_seed(store, fd, seed))) ||
           tbc_fail_errno(error, "write the seed");
    close(fd);
    return made;
}

static bool has_name(TbcStore *store, int fd, const char *name)
{
    struct stat opened, named;

    return !fstat(fd, &opened) &&
           !fstatat(store->fd, name, &named, AT_SYMLINK_NOFOLLOW) &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

/*
 * An image has one draft name, and the draft is also its lock.  So a killed
 * writer leaves at most one file, which the next writer takes over.
 */
int tbc_store_begin_draft(TbcStore *store, TbcDigest key, TbcError *error)
{
    TbcName name = name_of(key, DRAFT_SUFFIX);

    for (;;) {
        int fd = openat(store->fd, name.text, O_WRONLY | O_CREAT | OPEN_FLAGS,
                        0600);
        struct stat status;

        if (fd < 0) {
            fail_open(store->fd, name.text, "open the draft", error);
            return -1;
        }
        if (!lock_within(fd, LOCK_EX, DRAFT_LOCK_MS)) {
            tbc_fail_errno(error, "lock the draft");
        } else if (!has_name(store, fd, name.text)) {
            /* The previous writer has published it. */
            close(fd);
            continue;
        } else if (is_trusted_file(store, fd, &status, error)) {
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

/* No fsync: after a crash, the checksum makes a torn image a miss. */
bool tbc_store_publish(TbcStore *store, int draft, const TbcImage *image,
                       TbcError *error)
{
    if (ftruncate(draft, 0) ||
        !write_all(draft, (const uint8_t *)image, image->file_size) ||
        fchmod(draft, file_mode(store)) ||
        renameat(store->fd, name_of(image->key, DRAFT_SUFFIX).text,
                 store->fd, tbc_image_name(image->key).text)) {
        tbc_fail_errno(error, "write the image");
        tbc_store_discard(store, draft, image->key);
        return false;
    }
    close(draft);
    return true;
}

void tbc_store_discard(TbcStore *store, int draft, TbcDigest key)
{
    unlinkat(store->fd, name_of(key, DRAFT_SUFFIX).text, 0);
    close(draft);
}

static bool is_older(const TbcEntry *a, const TbcEntry *b)
{
    return a->used_ns != b->used_ns ? a->used_ns < b->used_ns
                                    : strcmp(a->name.text, b->name.text) < 0;
}

/* Shell's sort, because qsort() allocates. */
static void sort_by_use(TbcEntry *entries, size_t count)
{
    for (size_t gap = count / 2; gap > 0; gap = gap == 2 ? 1 : gap * 5 / 11) {
        for (size_t i = gap, j; i < count; i++) {
            TbcEntry entry = entries[i];

            for (j = i; j >= gap && is_older(&entry, &entries[j - gap]);
                 j -= gap) {
                entries[j] = entries[j - gap];
            }
            entries[j] = entry;
        }
    }
}

static bool recognise(TbcStore *store, const char *name, TbcEntry *entry)
{
    struct stat status;

    if (strspn(name, "0123456789abcdef") != KEY_DIGITS) {
        return false;
    }
    entry->is_draft = !strcmp(name + KEY_DIGITS, DRAFT_SUFFIX);
    if ((!entry->is_draft && strcmp(name + KEY_DIGITS, IMAGE_SUFFIX)) ||
        fstatat(store->fd, name, &status, AT_SYMLINK_NOFOLLOW) ||
        !S_ISREG(status.st_mode)) {
        return false;
    }
    g_strlcpy(entry->name.text, name, sizeof(entry->name.text));
    entry->size = status.st_size;
    entry->used_ns = status.st_mtim.tv_sec * INT64_C(1000000000) +
                     status.st_mtim.tv_nsec;
    return true;
}

TbcListing tbc_store_list(TbcStore *store, bool with_drafts)
{
    TbcEntry *entries = mmap(NULL, MAX_LISTED * sizeof(*entries),
                             PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
                             -1, 0);
    struct dirent64 buffer[64];
    size_t count = 0;
    ssize_t size;

    if (entries == MAP_FAILED) {
        return (TbcListing) { 0 };
    }
    lseek(store->fd, 0, SEEK_SET);
    while ((size = getdents64(store->fd, buffer, sizeof(buffer))) > 0) {
        for (struct dirent64 *file = buffer;
             (char *)file < (char *)buffer + size && count < MAX_LISTED;
             file = (void *)file + file->d_reclen) {
            count += recognise(store, file->d_name, &entries[count]) &&
                     (with_drafts || !entries[count].is_draft);
        }
    }
    sort_by_use(entries, count);
    return (TbcListing) { entries, count };
}

void tbc_listing_clear(TbcListing *listing)
{
    if (listing->entries) {
        munmap(listing->entries, MAX_LISTED * sizeof(TbcEntry));
    }
    *listing = (TbcListing) { 0 };
}

void tbc_store_remove(TbcStore *store, const TbcEntry *entry,
                      TbcRemoved *removed)
{
    if (!unlinkat(store->fd, entry->name.text, 0)) {
        removed->files++;
        removed->bytes += entry->size;
    } else if (errno != ENOENT) {
        removed->error = errno;
    }
}

static void remove_if_abandoned(TbcStore *store, const TbcEntry *entry,
                                TbcRemoved *removed)
{
    int fd = openat(store->fd, entry->name.text, O_RDONLY | OPEN_FLAGS);

    if (fd >= 0) {
        if (!flock(fd, LOCK_EX | LOCK_NB) &&
            has_name(store, fd, entry->name.text)) {
            tbc_store_remove(store, entry, removed);
        }
        close(fd);
    }
}

void tbc_store_prune(TbcStore *store, uint64_t limit, TbcRemoved *removed)
{
    g_auto(TbcListing) listing = tbc_store_list(store, true);
    uint64_t newer = 0;

    for (size_t i = listing.count; i-- > 0;) {
        const TbcEntry *entry = &listing.entries[i];

        if (entry->is_draft) {
            remove_if_abandoned(store, entry, removed);
            continue;
        }
        newer += entry->size;
        if (newer > limit || entry->size == 0) {
            tbc_store_remove(store, entry, removed);
        }
    }
}

void tbc_store_clear(TbcStore *store, TbcRemoved *removed)
{
    tbc_store_prune(store, 0, removed);
    unlinkat(store->fd, SEED_NAME, 0);
}

int tbc_store_announce_writer(TbcStore *store)
{
    /* Unlike dup(), this gives a lock of its own. */
    int fd = openat(store->fd, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    lock_within(fd, LOCK_SH, BRIEF_LOCK_MS);
    return fd;
}

bool tbc_store_wait(TbcStore *store, int milliseconds)
{
    bool is_idle = lock_within(store->fd, LOCK_EX, milliseconds) ||
                   errno != EWOULDBLOCK;

    flock(store->fd, LOCK_UN);
    return is_idle;
}
