/*
 * The LIDs that the user selected
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_CATALOG_H
#define LID_CATALOG_H

#include "lid/compiled.h"

typedef struct LidDescription {
    LidFile *file;
    const LidLibrary *library;
} LidDescription;

typedef struct LidCatalog {
    GHashTable *by_soname;      /* of LidDescription */
    GPtrArray *files;
} LidCatalog;

/* If this is set, a file is loaded only if it returns true. */
extern bool (*lid_catalog_trusts)(const char *path);

/*
 * @names holds paths, names to look up in @directories, "auto" and "none",
 * which drops what came before it. A LID that is named wins over "auto" and
 * over earlier ones. Returns NULL if one is missing or broken, and then
 * @messages says why. Otherwise it lists the files that "auto" passed over.
 */
LidCatalog *lid_catalog_new(char *const *names, char *const *directories,
                            GString *messages);
void lid_catalog_free(LidCatalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LidCatalog, lid_catalog_free)

const LidDescription *lid_catalog_find(const LidCatalog *catalog,
                                       const char *soname);

static inline const char *lid_soname(const LidDescription *description)
{
    return lid_string(description->file, description->library->soname);
}

#endif
