/*
 * Builds argument vectors. QEMU allows no GLib that has GStrvBuilder.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_PROCESS_WORDS_H
#define LINUX_USER_PROCESS_WORDS_H

static inline void words_add_all(GPtrArray *words, const char *const *more)
{
    for (; *more; more++) {
        g_ptr_array_add(words, g_strdup(*more));
    }
}

#define words_add(words, ...) \
    words_add_all(words, (const char * []) { __VA_ARGS__, NULL })

/* Frees @words. */
static inline char **words_end(GPtrArray *words)
{
    g_ptr_array_add(words, NULL);
    return (char **)g_ptr_array_free(words, false);
}

#endif
