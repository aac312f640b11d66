/*
 * The sum of the records in a -profile file
 *
 * A record is a line of four fields between tabs: metric, name, detail, value.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "tools/profile-data.h"

typedef struct Parser {
    Profile *profile;
    GHashTable *objects;        /* by name */
    GHashTable *gates;          /* by soname and symbol */
} Parser;

static void free_object(void *data)
{
    ProfileObject *object = data;

    g_free(object->name);
    g_free(object->reason);
    g_free(object->path);
    advice_clear(&object->advice);
    g_free(object);
}

static void free_gate(void *data)
{
    ProfileGate *gate = data;

    g_free(gate->symbol);
    g_free(gate);
}

static ProfileObject *find_object(Parser *parser, const char *name)
{
    ProfileObject *object = g_hash_table_lookup(parser->objects, name);

    if (!object) {
        object = g_new0(ProfileObject, 1);
        object->name = g_strdup(name);
        object->kind = "library";
        g_hash_table_insert(parser->objects, object->name, object);
        g_ptr_array_add(parser->profile->objects, object);
    }
    return object;
}

static ProfileGate *find_gate(Parser *parser, const ProfileObject *library,
                              const char *symbol)
{
    g_autofree char *key = g_strconcat(library->name, "\t", symbol, NULL);
    ProfileGate *gate = g_hash_table_lookup(parser->gates, key);

    if (!gate) {
        gate = g_new0(ProfileGate, 1);
        gate->soname = library->name;
        gate->symbol = g_strdup(symbol);
        g_hash_table_insert(parser->gates, g_steal_pointer(&key), gate);
        g_ptr_array_add(parser->profile->gates, gate);
    }
    return gate;
}

static void add_to_object(Parser *parser, ProfileObject *object,
                          const char *metric, const char *detail,
                          uint64_t value)
{
    if (!strcmp(metric, "emulated")) {
        object->emulated += value;
    } else if (!strcmp(metric, "program") || !strcmp(metric, "loader")) {
        object->emulated += value;
        object->kind = g_intern_string(metric);
    } else if (!strcmp(metric, "native")) {
        object->native += value;
    } else if (!strcmp(metric, "calls")) {
        object->calls += value;
    } else if (!strcmp(metric, "callbacks")) {
        object->callbacks += value;
    } else if (!strcmp(metric, "faults")) {
        object->faults += value;
    } else if (!strcmp(metric, "gate")) {
        find_gate(parser, object, detail)->calls += value;
    } else if (!strcmp(metric, "bound")) {
        object->is_native = true;
    } else if (!strcmp(metric, "refused") && !object->reason) {
        object->reason = g_strdup(detail);
    } else if (!strcmp(metric, "path") && !object->path) {
        object->path = g_strdup(detail);
    }
}

static void add_record(Parser *parser, char **fields)
{
    g_autofree char *name = g_strcompress(fields[1]);
    g_autofree char *detail = g_strcompress(fields[2]);
    uint64_t value = g_ascii_strtoull(fields[3], NULL, 10);
    Profile *profile = parser->profile;
    const char *metric = fields[0];

    if (!strcmp(metric, "translation")) {
        profile->translation += value;
    } else if (!strcmp(metric, "system")) {
        profile->system += value;
    } else if (!strcmp(metric, "translated")) {
        profile->translated += value;
    } else if (!strcmp(metric, "from_cache")) {
        profile->from_cache += value;
    } else {
        add_to_object(parser, find_object(parser, name), metric, detail, value);
    }
}

static int descending(uint64_t a, uint64_t b)
{
    return (a < b) - (a > b);
}

static int compare_objects(const void *a, const void *b)
{
    const ProfileObject *x = *(void *const *)a, *y = *(void *const *)b;

    return descending(x->emulated + x->native, y->emulated + y->native);
}

static int compare_gates(const void *a, const void *b)
{
    const ProfileGate *x = *(void *const *)a, *y = *(void *const *)b;

    return descending(x->calls, y->calls);
}

Profile *profile_parse(const char *records, uint64_t cpu_time)
{
    g_auto(GStrv) lines = g_strsplit(records, "\n", -1);
    g_autoptr(GHashTable) objects = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) gates =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Profile *profile = g_new0(Profile, 1);
    Parser parser = { profile, objects, gates };
    uint64_t sampled;

    profile->objects = g_ptr_array_new_with_free_func(free_object);
    profile->gates = g_ptr_array_new_with_free_func(free_gate);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, "\t", -1);

        if (g_strv_length(fields) == 4) {
            add_record(&parser, fields);
        }
    }
    g_ptr_array_sort(profile->objects, compare_objects);
    g_ptr_array_sort(profile->gates, compare_gates);

    sampled = profile->translation + profile->system;
    for (guint i = 0; i < profile->objects->len; i++) {
        const ProfileObject *object = profile->objects->pdata[i];

        sampled += object->emulated + object->native;
    }
    /* A child that nobody waited for is missing from @cpu_time. */
    profile->total = MAX(cpu_time, sampled);
    profile->other = MAX(cpu_time, sampled) - sampled;
    return profile;
}

void profile_free(Profile *profile)
{
    g_ptr_array_unref(profile->objects);
    g_ptr_array_unref(profile->gates);
    g_free(profile);
}

bool profile_is_candidate(const Profile *profile, const ProfileObject *object)
{
    return !strcmp(object->kind, "library") &&
           (object->reason || !object->is_native) &&
           object->emulated > profile->total / 100;
}

const ProfileObject *profile_best_candidate(const Profile *profile)
{
    for (guint i = 0; i < profile->objects->len; i++) {
        if (profile_is_candidate(profile, profile->objects->pdata[i])) {
            return profile->objects->pdata[i];
        }
    }
    return NULL;
}
