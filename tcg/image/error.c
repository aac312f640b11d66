/*
 * Errors that need no allocation, so that the writer can use them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include "tcg/image/error.h"

bool tbc_fail(TbcError *error, const char *format, ...)
{
    va_list arguments;

    if (error) {
        error->code = 0;
        va_start(arguments, format);
        vsnprintf(error->message, sizeof(error->message), format, arguments);
        va_end(arguments);
    }
    return false;
}

bool tbc_fail_errno(TbcError *error, const char *action)
{
    int code = errno;

    if (error) {
        /* strerror() takes the locale's lock. */
        tbc_fail(error, "cannot %s: %s", action,
                 strerrordesc_np(code) ?: "unknown error");
        error->code = code;
    }
    return false;
}
