/*
 * Checking that the records of a compiled LID are safe to use
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_FORMAT_VERIFY_H
#define LID_FORMAT_VERIFY_H

#include "lid/format/compiled.h"

/* These return the name of the first bad part, or NULL. */
const char *lid_verify_libraries(const LidFile *file);
const char *lid_verify_tables(const LidFile *file);

#endif
