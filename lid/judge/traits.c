/*
 * Comparing two builds of a library by the traits that its LID names
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>
#include "lid/judge/traits.h"

#define MOST_NAMED 3

typedef struct Comparison {
    const LidFile *file;
    const LidTrait *trait;
    GPtrArray *guest, *host;
} Comparison;

void lid_bridges_clear(LidBridges *bridges)
{
    g_clear_pointer(&bridges->variables, g_strfreev);
    g_clear_pointer(&bridges->module_dirs, g_ptr_array_unref);
    g_clear_pointer(&bridges->guest_functions, g_ptr_array_unref);
}

static const char *first_kept(const Comparison *c, const GPtrArray *values)
{
    for (guint i = 0; i < values->len; i++) {
        if (lid_trait_keeps(c->file, c->trait, values->pdata[i])) {
            return values->pdata[i];
        }
    }
    return NULL;
}

/* Returns the values that count and that @other lacks, in words, or NULL. */
static char *extra_values(const Comparison *c, const GPtrArray *values,
                          GPtrArray *other)
{
    g_autoptr(GString) text = g_string_new(NULL);
    int count = 0;

    for (guint i = 0; i < values->len; i++) {
        const char *value = values->pdata[i];

        if ((i >= other->len || strcmp(value, other->pdata[i])) &&
            lid_trait_keeps(c->file, c->trait, value) &&
            !g_ptr_array_find_with_equal_func(other, value, g_str_equal,
                                              NULL) && count++ < MOST_NAMED) {
            g_string_append_printf(text, "%s%s", count > 1 ? ", " : "", value);
        }
    }
    if (count > MOST_NAMED) {
        g_string_append_printf(text, " and %d more", count - MOST_NAMED);
    }
    return count ? g_strdup(text->str) : NULL;
}

static char *difference(const Comparison *c)
{
    const char *name = lid_string(c->file, c->trait->name);
    g_autofree char *guests = NULL;
    g_autofree char *hosts = NULL;

    if (lid_trait_term(c->file, c->trait, LID_TERM_AT_LEAST)) {
        const char *guest = first_kept(c, c->guest);
        const char *host = first_kept(c, c->host);

        return guest && host && strverscmp(host, guest) < 0 ?
               g_strdup_printf("host %s %s is older than the guest's %s", name,
                               host, guest) : NULL;
    }
    guests = extra_values(c, c->guest, c->host);
    hosts = extra_values(c, c->host, c->guest);
    if (!guests && !hosts) {
        return NULL;
    }
    if (c->guest->len == 1 && c->host->len == 1) {
        return g_strdup_printf("the builds differ in %s: the guest has %s, the "
                               "host %s", name, (char *)c->guest->pdata[0],
                               (char *)c->host->pdata[0]);
    }
    return g_strdup_printf("the builds differ in %s: %s%s%s%s%s", name,
                           guests ? "only the guest has " : "", guests ?: "",
                           guests && hosts ? "; " : "",
                           hosts ? "only the host has " : "", hosts ?: "");
}

static void add_string(GPtrArray **array, const char *text)
{
    *array = *array ?: g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(*array, g_strdup(text));
}

static void add_variable(LidBridges *bridges, const char *template,
                         const char *guest)
{
    g_auto(GStrv) sides = g_strsplit(template, "=", 2);
    g_auto(GStrv) parts = g_strsplit(*sides ? sides[1] ?: "" : "", "*", -1);
    g_autofree char *value = g_strjoinv(guest, parts);

    if (*value) {
        bridges->variables = g_environ_setenv(bridges->variables, sides[0],
                                              value, true);
    }
}

/* Returns false if the LID has no bridge for this difference. */
static bool bridge(const Comparison *c, LidBridges *bridges)
{
    const char *guest = first_kept(c, c->guest), *host = first_kept(c, c->host);
    bool is_bridged = false;

    LID_FOREACH_TERM(term, c->file, c->trait) {
        const char *text = lid_string(c->file, term->text);

        if (term->kind == LID_TERM_AFFECTS) {
            add_string(&bridges->guest_functions, text);
        } else if (term->kind == LID_TERM_BRIDGE && guest) {
            add_variable(bridges, text, guest);
        } else if (term->kind == LID_TERM_MODULES && guest && host) {
            add_string(&bridges->module_dirs, host);
            add_string(&bridges->module_dirs, guest);
        } else {
            continue;
        }
        is_bridged = true;
    }
    return is_bridged;
}

static char *compare(const LidFile *file, const LidTrait *trait,
                     const LidBuild *guest, const LidBuild *host,
                     LidBridges *bridges)
{
    g_autoptr(GPtrArray) guests = lid_trait_values(file, trait, guest);
    g_autoptr(GPtrArray) hosts = NULL;
    g_autofree char *reason = NULL;
    Comparison c = { file, trait, guests };

    if (guests && !guests->len &&
        lid_trait_term(file, trait, LID_TERM_AT_LEAST)) {
        return NULL;
    }
    c.host = hosts = lid_trait_values(file, trait, host);
    if (!guests || !hosts) {
        return g_strdup_printf("cannot tell the %s's %s",
                               guests ? "host" : "guest",
                               lid_string(file, trait->name));
    }
    reason = difference(&c);
    /* Under -L, one name is still two directories of modules. */
    return (reason || lid_trait_term(file, trait, LID_TERM_MODULES)) &&
           !bridge(&c, bridges) ? g_steal_pointer(&reason) : NULL;
}

static bool belongs_to(const LidDescription *description, uint32_t trait)
{
    const LidFile *file = description->file;

    return &file->libraries[file->traits[trait].library] ==
           description->library;
}

char *lid_compare_builds(const LidDescription *description,
                         const LidBuild *guest, const LidBuild *host,
                         LidBridges *bridges)
{
    const LidFile *file = description->file;
    char *first = NULL;

    /* To the end: a user who accepts a difference still needs the bridges. */
    for (uint32_t i = 0; i < lid_file_count(file, LID_TABLE_TRAITS); i++) {
        if (belongs_to(description, i)) {
            g_autofree char *reason = compare(file, &file->traits[i], guest,
                                              host, bridges);

            first = first ?: g_steal_pointer(&reason);
        }
    }
    return first;
}

bool lid_has_version_trait(const LidDescription *description)
{
    const LidFile *file = description->file;

    for (uint32_t i = 0; i < lid_file_count(file, LID_TABLE_TRAITS); i++) {
        if (belongs_to(description, i) &&
            lid_trait_term(file, &file->traits[i], LID_TERM_NEWEST_VERSION)) {
            return true;
        }
    }
    return false;
}
