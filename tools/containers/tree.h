/*
 * Changing a directory tree that running programs use
 *
 * Each function says why, if it returns false.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TOOLS_CONTAINERS_TREE_H
#define TOOLS_CONTAINERS_TREE_H

#include <stdbool.h>

bool tree_make_directory(const char *path);

/* A missing @path is no error. Links are not followed. */
bool tree_remove(const char *path);

/*
 * Makes @target hold what @source does, and consumes that. A mount of @target
 * sees the change. Files are replaced by renaming, and only if they differ.
 */
bool tree_replace(const char *target, const char *source);

#endif
