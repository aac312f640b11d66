/*
 * What the libFuzzer targets share
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <glib.h>
#include <stdint.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void touch(const void *data, size_t size)
{
    /* A volatile read stays, for the sanitizer to check. */
    for (const volatile char *p = data; size--; p++) {
        (void)*p;
    }
}

static inline void touch_string(const char *string)
{
    touch(string, string ? strlen(string) + 1 : 0);
}

#endif
