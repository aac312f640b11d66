/*
 * The LID front end, which lidc and the emulator share
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LIDC_FRONT_COMPILE_H
#define LIDC_FRONT_COMPILE_H

#include <glib.h>

/*
 * Returns the compiled form of the LID at @path, or NULL after an error.
 * An include is looked for beside the including file, then in the
 * NULL-terminated @include_dirs. Messages are appended to @diagnostics.
 */
GBytes *lidc_compile_file(const char *path, char *const *include_dirs,
                          GString *diagnostics);

/* The same, and adds the path of each file that was read to @inputs. */
GBytes *lidc_compile_listing(const char *path, char *const *include_dirs,
                             GString *diagnostics, GPtrArray *inputs);

/* Compiles @text, which cannot include files. Messages call it @path. */
GBytes *lidc_compile_text(const char *path, const void *text, size_t size,
                          GString *diagnostics);

#endif
