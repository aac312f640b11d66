/*
 * The LIDs that the user selected
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_JUDGE_CATALOG_H
#define LID_JUDGE_CATALOG_H

#include "lid/judge/search.h"

typedef struct LidDescription {
    LidFile *file;
    const LidLibrary *library;
    const char *soname;         /* the guest's, which may be a variant's */
} LidDescription;

typedef struct LidCatalog {
    GHashTable *by_soname;      /* of LidDescription */
    GPtrArray *patterns;        /* those of its keys that have a '*' */
    GHashTable *unopened;       /* for keys that have no file yet, its path */
    GStringChunk *sonames;
    GPtrArray *files;
    GString *index;
} LidCatalog;

/*
 * @names holds paths, names to look up by @search, "auto" and "none",
 * which drops what came before it. A LID that is named wins over "auto" and
 * over earlier ones. Returns NULL if one is missing or broken, and then
 * @messages says why. Otherwise it lists the files that "auto" passed over.
 */
LidCatalog *lid_catalog_new(char *const *names, const LidSearch *search,
                            GString *messages);
void lid_catalog_free(LidCatalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LidCatalog, lid_catalog_free)

/* Gives the same pointer each time for one soname. */
const LidDescription *lid_catalog_find(const LidCatalog *catalog,
                                       const char *soname);

/* After that has failed: a description with only a name, if a LID had one. */
const LidDescription *lid_catalog_find_unopened(const LidCatalog *catalog,
                                                const char *soname);

static inline const char *lid_soname(const LidDescription *description)
{
    return description->soname;
}

/* What the LID calls the library, and so what the host is asked for. */
const char *lid_host_soname(const LidDescription *description);

#endif
