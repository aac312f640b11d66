/*
 * Where this program is installed, and whose files it may trust
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_SETTINGS_LOCATION_H
#define LINUX_USER_SETTINGS_LOCATION_H

#include <stdbool.h>

/* The parts of a host bundle. Its libraries are beside the loader. */
#define BUNDLE_LOADER "lib/ld.so"
#define BUNDLE_PROGRAMS "libexec"

/* Under the prefix: our private files, and a store of fetched libraries. */
#define PREFIX_PARTS "lib/qemu-lid"
#define PREFIX_STORE PREFIX_PARTS "/native"
#define SYSTEM_STORE "/var/lib/qemu-lid/native"
#define NEWER_LIBC "newer-libc.so"

#define SYSTEM_CACHE "/var/cache/qemu-lid"

/*
 * What "qemu-lid containers" has engines mount: a bundle, and in it the host's
 * system cache and a tmpfs with a cache for each user.
 */
#define CONTAINER_BUNDLE "/run/qemu-lid"
#define CONTAINER_HOSTS_CACHE CONTAINER_BUNDLE "/cache"
#define CONTAINER_OWN_CACHES CONTAINER_BUNDLE "/own"

/* Whether this is the static build, which cannot load libraries. */
bool location_is_static(void);

#define LOCATION_STATIC_REASON \
    "this is the static build, which cannot load the host's libraries"

/* If so, argv[1] is a file name of the user's choice, and never a flag. */
bool location_from_binfmt(void);

/*
 * Whether this kernel passes the original argv[0] to @interpreter unnoticed, if
 * its entry has the P flag. Only our own names are then known to have it.
 */
bool location_would_miss_argv0(const char *interpreter);

/* Whether binfmt_misc has put the original argv[0] after the file name. */
bool location_has_original_argv0(const char *interpreter);

/* The absolute path of the running host program. */
const char *location_self(void);

/* The path of @name in that program's directory, or in the one above it. */
char *location_beside_self(const char *name);
char *location_in_prefix(const char *name);

/* The path of one of those private files, in a build tree or installed. */
char *location_of_part(const char *name);

/* $@variable, or else @fallback in the home directory, or else NULL. */
char *location_xdg(const char *variable, const char *fallback);

/* Makes @path absolute. @base is NULL for the working directory. */
char *location_absolute(const char *path, const char *base);

/* Tells whether only root can change what the absolute @path leads to. */
bool location_is_roots(const char *path);

#endif
