/*
 * A store: a directory of images, and the rules for trusting them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>
#include "tcg/store/store-files.h"

TbcName tbc_name_of(TbcDigest key, const char *suffix)
{
    TbcName name;

    snprintf(name.text, sizeof(name.text), "%016" PRIx64 "%016" PRIx64 "%s",
             key.high, key.low, suffix);
    return name;
}

TbcName tbc_image_name(TbcDigest key)
{
    return tbc_name_of(key, IMAGE_SUFFIX);
}

bool tbc_is_trusted(const struct stat *status, uid_t user, const char *what,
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
bool tbc_fail_open(int dir, const char *name, const char *action,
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

/* What the kernel shows for an owner that is not mapped. */
#define OVERFLOW_UID 65534

static bool accept_owner(TbcStore *store, uid_t user, TbcError *error)
{
    struct statvfs volume;

    store->user = user;
    if (user == TBC_HOSTS_ROOT) {
        bool is_hosts = store->status.st_uid == OVERFLOW_UID &&
                        !fstatvfs(store->fd, &volume) &&
                        volume.f_flag & ST_RDONLY;

        store->user = is_hosts ? OVERFLOW_UID : 0;
    }
    return tbc_is_trusted(&store->status, store->user, "directory", error);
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
    store->fd = open(directory, O_RDONLY | O_DIRECTORY | OPEN_FLAGS);
    if (store->fd < 0) {
        return tbc_fail_open(AT_FDCWD, directory, "open the directory", error);
    }
    if (fstat(store->fd, &store->status)) {
        tbc_fail_errno(error, "examine the directory");
    } else if (accept_owner(store, user, error)) {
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

bool tbc_is_trusted_file(TbcStore *store, int fd, struct stat *status,
                         TbcError *error)
{
    if (fstat(fd, status)) {
        return tbc_fail_errno(error, "examine the file");
    }
    if (!S_ISREG(status->st_mode)) {
        return tbc_fail(error, "the file is not a regular file");
    }
    return tbc_is_trusted(status, store->user, "file", error);
}

int tbc_open_file(TbcStore *store, TbcName name, struct stat *status,
                  TbcError *error)
{
    int fd = openat(store->fd, name.text, O_RDONLY | OPEN_FLAGS);

    if (fd < 0) {
        tbc_fail_open(store->fd, name.text, "open the file", error);
        return -1;
    }
    if (!tbc_is_trusted_file(store, fd, status, error)) {
        close(fd);
        return -1;
    }
    return fd;
}

/*
 * Checksums would be most of a start with large images. So once one is on the
 * disk and checked, its time of change gets nanoseconds peculiar to it.
 * Any write breaks that seal.
 */
#define MIN_SEALED_SIZE (1 << 20)

static long seal_of(const TbcHeader *header)
{
    return 1 + header->checksum.low % 999999999;
}

static bool is_sealed(const TbcHeader *header, const struct stat *status)
{
    return status->st_size >= MIN_SEALED_SIZE &&
           status->st_mtim.tv_nsec == seal_of(header);
}

/* The modification time is the last use: many mounts lack atime. */
void tbc_note_use(int fd, const TbcImage *image, bool was_sealed)
{
    struct timespec times[] = {
        { .tv_nsec = UTIME_OMIT }, { time(NULL), seal_of(image) }
    };
    bool seals = was_sealed ||
                 (image->file_size >= MIN_SEALED_SIZE && !fdatasync(fd));

    futimens(fd, seals ? times : NULL);
}

static const TbcImage *map_file(int fd, const struct stat *status,
                                TbcMapMode mode, TbcError *error)
{
    int prot = PROT_READ | (mode == TBC_MAP_EXECUTE ? PROT_EXEC : 0);
    size_t size = status->st_size;
    TbcHeader header = { 0 };
    bool reads_all;
    void *data;

    /* Refuse a huge foreign file before mapping it. */
    if (pread(fd, &header, sizeof(header), 0) < 0) {
        tbc_fail_errno(error, "read the file");
        return NULL;
    }
    if (!tbc_header_check(&header, size, error)) {
        return NULL;
    }
    reads_all = mode == TBC_MAP_READ ||
                (mode == TBC_MAP_EXECUTE && !is_sealed(&header, status));
    data = mmap(NULL, size, prot, MAP_PRIVATE | (reads_all ? MAP_POPULATE : 0),
                fd, 0);
    if (data == MAP_FAILED) {
        tbc_fail_errno(error, "map the file");
        return NULL;
    }
    if (reads_all && !tbc_image_parse(data, size, error)) {
        munmap(data, size);
        return NULL;
    }
    return data;
}

const TbcImage *tbc_store_map(TbcStore *store, TbcName name, TbcMapMode mode,
                              TbcError *error)
{
    const TbcImage *image;
    struct stat status;
    int fd = tbc_open_file(store, name, &status, error);

    if (fd < 0) {
        return NULL;
    }
    image = map_file(fd, &status, mode, error);
    if (image && strcmp(tbc_image_name(image->key).text, name.text)) {
        tbc_fail(error, "the file was made for another key");
        tbc_store_unmap(image);
        image = NULL;
    }
    if (image && mode == TBC_MAP_EXECUTE) {
        tbc_note_use(fd, image, is_sealed(image, &status));
    }
    close(fd);
    return image;
}

void tbc_store_unmap(const TbcImage *image)
{
    munmap((void *)image, image->file_size);
}

/* Only a store that root has opened to everyone is for sharing. */
mode_t tbc_file_mode(TbcStore *store)
{
    return store->status.st_uid == 0 ? store->status.st_mode & 0644 : 0600;
}

bool tbc_lock_within(int fd, int operation, int milliseconds)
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

bool tbc_has_name(TbcStore *store, int fd, const char *name)
{
    struct stat opened, named;

    return !fstat(fd, &opened) &&
           !fstatat(store->fd, name, &named, AT_SYMLINK_NOFOLLOW) &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

int tbc_store_announce_writer(TbcStore *store)
{
    /* Unlike dup(), this gives a lock of its own. */
    int fd = openat(store->fd, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    tbc_lock_within(fd, LOCK_SH, BRIEF_LOCK_MS);
    return fd;
}

bool tbc_store_wait(TbcStore *store, int milliseconds)
{
    bool is_idle = tbc_lock_within(store->fd, LOCK_EX, milliseconds) ||
                   errno != EWOULDBLOCK;

    flock(store->fd, LOCK_UN);
    return is_idle;
}
