/*
 * Finding the libraries that a guest program needs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TOOLS_NEEDED_H
#define TOOLS_NEEDED_H

#include <glib.h>

typedef struct NeededLibrary {
    char *soname;
    char *path;                 /* on the host; NULL if it was not found */
} NeededLibrary;

/* Lists them in the loader's order. Prints why, if it returns NULL. */
GPtrArray *needed_libraries(const char *program, const char *sysroot);

#endif
