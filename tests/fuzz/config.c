/*
 * Any config file is read, or gives an error that names it
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "linux-user/settings/config-file.h"
#include "tests/fuzz/fuzz.h"

static bool take(const char *key, const char *value, void *opaque,
                 GError **error)
{
    g_assert_null(strpbrk(key, "\r\n"));
    g_assert_null(strpbrk(value, "\r\n"));
    return *value || config_error(error, "'%s' has no value", key);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;

    if (config_file_parse("a.conf", (const char *)data, size, take, NULL,
                          &error)) {
        g_assert_null(error);
    } else {
        g_assert_true(g_str_has_prefix(error->message, "a.conf:"));
    }
    return 0;
}
