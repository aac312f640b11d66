/*
 * Finding a library's native build among those that qemu-lid has fetched
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include "lid/host/host.h"
#include "lid/judge/native-store.h"

#define KEY_BYTES 20
#define DIGESTED_BYTES 16384    /* headers, hash table and symbols' addresses */

char *lid_store_key(const LidElf *guest, const char *soname)
{
    const LidElfInfo *info = lid_elf_info(guest);
    GString *key = g_string_new(soname);
    size_t size;
    const uint8_t *bytes = g_bytes_get_data(lid_elf_bytes(guest), &size);

    g_strdelimit(key->str, "/", '_');
    g_string_append_c(key, '-');
    for (size_t i = 0; i < MIN(info->build_id_size, KEY_BYTES); i++) {
        g_string_append_printf(key, "%02x", info->build_id[i]);
    }
    if (!info->build_id_size) {
        g_autofree char *digest = g_compute_checksum_for_data(
            G_CHECKSUM_SHA1, bytes, MIN(size, DIGESTED_BYTES));

        g_string_append_printf(key, "%s-%zu", digest, size);
    }
    return g_string_free(key, false);
}

static const char *distrust(const char *path, uid_t user, bool is_above_store)
{
    struct stat status;

    if (lstat(path, &status)) {
        return g_strerror(errno);
    }
    /* Whoever can rename the store could swap it before dlopen looks. */
    if (is_above_store) {
        return (status.st_mode & (S_IWOTH | S_ISVTX)) == S_IWOTH ?
               "everyone can write to it" : NULL;
    }
    return S_ISLNK(status.st_mode) ? "it is a symbolic link" :
           status.st_uid && status.st_uid != user ? "another user owns it" :
           status.st_mode & (S_IWGRP | S_IWOTH) ? "others can write to it" :
           NULL;
}

/* Checks @path and each directory on the way to it, from byte @start. */
static char *check_path(const LidStore *store, const char *path, size_t start)
{
    for (size_t end = start; end <= strlen(path); end++) {
        if (path[end] == '/' || !path[end]) {
            g_autofree char *part = g_strndup(path, end);
            g_autofree char *inner = g_strconcat(part, "/", NULL);
            bool is_above = end < strlen(store->path);
            const char *why = distrust(is_above ? inner : part, store->user,
                                       is_above);

            if (why) {
                return g_strdup_printf("the fetched build is not used: %s: %s",
                                       part, why);
            }
        }
    }
    return NULL;
}

static char *find_in(const LidStore *store, const char *directory,
                     const char *key, char **refusal)
{
    g_autofree char *entry = g_build_filename(directory, "index", key, NULL);
    g_autofree char *problem = NULL;
    g_autofree char *text = NULL;
    g_auto(GStrv) files = NULL;

    if (access(entry, F_OK)) {
        return NULL;
    }
    problem = check_path(store, entry, 1);
    if (!problem && g_file_get_contents(entry, &text, NULL, NULL)) {
        files = g_strsplit(g_strstrip(text), "\n", -1);
    }
    for (char **file = files; file && *file && !problem; file++) {
        g_autofree char *path = g_build_filename(directory, *file, NULL);

        problem = check_path(store, path, strlen(directory) + 1);
    }
    if (problem) {
        *refusal = *refusal ?: g_steal_pointer(&problem);
        return NULL;
    }
    return files && *files ? g_build_filename(directory, *files, NULL) : NULL;
}

char *lid_store_find(const LidStore *stores, const LidElf *guest,
                     const char *soname, char **refusal)
{
    g_autofree char *key = NULL;
    char *path = NULL;

    for (; !path && stores && stores->path; stores++) {
        g_autofree char *directory =
            g_build_filename(stores->path, lid_host_abi.name, NULL);

        if (!access(directory, F_OK)) {
            key = key ?: lid_store_key(guest, soname);
            path = find_in(stores, directory, key, refusal);
        }
    }
    return path;
}
