/*
 * The names under which a described library is shipped
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <fnmatch.h>
#include "lid/format/sonames.h"

#define HASH_DIGITS 8           /* as auditwheel writes them */

static bool is_hash(const char *text)
{
    return text[0] == '-' &&
           strspn(text + 1, "0123456789abcdef") == HASH_DIGITS &&
           (text[HASH_DIGITS + 1] == '.' || text[HASH_DIGITS + 1] == '-');
}

char **lid_soname_forms(const char *soname)
{
    GPtrArray *forms = g_ptr_array_new();
    g_autoptr(GString) plain = g_string_new(NULL);
    const char *versions;

    g_ptr_array_add(forms, g_strdup(soname));
    for (const char *p = soname; *p; p++) {
        if (is_hash(p)) {
            p += HASH_DIGITS;
        } else {
            g_string_append_c(plain, *p);
        }
    }
    if (plain->len < strlen(soname)) {
        g_ptr_array_add(forms, g_strdup(plain->str));
        versions = strstr(plain->str, ".so.");
        while (versions && strchr(versions + strlen(".so."), '.')) {
            g_string_truncate(plain, strrchr(versions, '.') - plain->str);
            g_ptr_array_add(forms, g_strdup(plain->str));
        }
    }
    g_ptr_array_add(forms, NULL);
    return (char **)g_ptr_array_free(forms, false);
}

bool lid_soname_matches(const char *name, const char *soname)
{
    return lid_is_soname_pattern(name) ? !fnmatch(name, soname, FNM_PATHNAME) :
                                         !strcmp(name, soname);
}

const LidLibrary *lid_file_library(const LidFile *file, const char *soname)
{
    g_auto(GStrv) forms = lid_soname_forms(soname);

    for (char **form = forms; *form; form++) {
        for (int i = 0; i < lid_file_count(file, LID_TABLE_LIBRARIES); i++) {
            if (lid_soname_matches(lid_string(file, file->libraries[i].soname),
                                   *form)) {
                return &file->libraries[i];
            }
        }
        for (int i = 0; i < lid_file_count(file, LID_TABLE_ALIASES); i++) {
            if (lid_soname_matches(lid_string(file, file->aliases[i].soname),
                                   *form)) {
                return &file->libraries[file->aliases[i].library];
            }
        }
    }
    return NULL;
}
