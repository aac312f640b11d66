/*
 * Any LID text gives a located error, or a file that the reader accepts
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "lid/format/compiled.h"
#include "lidc/front/compile.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GString) messages = g_string_new(NULL);
    g_autoptr(GBytes) bytes = lidc_compile_text("a.lid", data, size, messages);
    g_autoptr(GError) error = NULL;
    g_autoptr(LidFile) file = NULL;

    g_assert_true(g_utf8_validate(messages->str, messages->len, NULL));
    if (!bytes) {
        g_assert_true(g_str_has_prefix(messages->str, "a.lid:"));
        g_assert_nonnull(strstr(messages->str, ": error: "));
        return 0;
    }
    file = lid_file_new("a.lidc", bytes, &error);
    if (!file || !lid_file_verify(file, &error)) {
        g_error("%s", error->message);
    }
    return 0;
}
