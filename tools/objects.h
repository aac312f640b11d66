/*
 * Finds the guests' programs and libraries, without running anything
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TOOLS_OBJECTS_H
#define TOOLS_OBJECTS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include "linux-user/guest/machine.h"

typedef struct FoundObject {
    const GuestMachine *guest;
    char *path;
    uint64_t size;
    bool is_library;
    bool may_have_threads;
} FoundObject;

/*
 * Returns those in each folder of @paths, and each file with what it needs. A
 * file is listed once, whatever its names. Says why, if it returns NULL.
 */
GArray *find_objects(char **paths);

#endif
