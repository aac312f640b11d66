/*
 * State that Linux keeps over an exec, and that we pass in -carry flags
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "linux-user/task/carried.h"

static GSList *arguments;

void carried_add(GPtrArray *command, const char *key, const char *format, ...)
{
    g_autofree char *value = NULL;
    va_list rest;

    va_start(rest, format);
    value = g_strdup_vprintf(format, rest);
    va_end(rest);
    g_ptr_array_add(command, g_strdup("-carry"));
    g_ptr_array_add(command, g_strconcat(key, "=", value, NULL));
}

void carried_note(const char *argument)
{
    arguments = g_slist_append(arguments, (char *)argument);
}

static const char *find(const char *key)
{
    for (GSList *item = arguments; item; item = item->next) {
        const char *argument = item->data;

        if (g_str_has_prefix(argument, key) && argument[strlen(key)] == '=') {
            return argument;
        }
    }
    return NULL;
}

bool carried_has(const char *key)
{
    return find(key);
}

const char *carried_take(const char *key)
{
    const char *argument = find(key);

    arguments = g_slist_remove(arguments, argument);
    return argument ? argument + strlen(key) + 1 : NULL;
}
