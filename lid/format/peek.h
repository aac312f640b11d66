/*
 * Listing the sonames in a compiled LID without mapping it
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_FORMAT_PEEK_H
#define LID_FORMAT_PEEK_H

#include "lid/format/compiled.h"

/*
 * Calls @visit for each soname and alias that is not opt-in. Returns false,
 * having called nothing, unless the start of the file has them all.
 */
bool lid_file_peek(const char *path,
                   void (*visit)(const char *soname, void *opaque),
                   void *opaque);

#endif
