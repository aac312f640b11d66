/*
 * Errors that need no allocation, so that the writer can use them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TCG_IMAGE_ERROR_H
#define TCG_IMAGE_ERROR_H

#include <glib.h>
#include <stdbool.h>

typedef struct TbcError {
    int code;               /* errno, if the system refused; else 0 */
    char message[200];
} TbcError;

/* These return false.  @error may be NULL. */
bool tbc_fail(TbcError *error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool tbc_fail_errno(TbcError *error, const char *action);

#endif
