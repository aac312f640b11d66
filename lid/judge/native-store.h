/*
 * Finding a library's native build among those that qemu-lid has fetched
 *
 * STORE/ARCH/index/KEY is a list of files, one on each line and relative to
 * STORE/ARCH: the library, then everything that may be loaded with it.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_JUDGE_NATIVE_STORE_H
#define LID_JUDGE_NATIVE_STORE_H

#include "lid/judge/judge.h"

/* Names one build of a guest library. */
char *lid_store_key(const LidElf *guest, const char *soname);

/*
 * Returns the path of the native build, or NULL. If there is one that cannot
 * be trusted, *@refusal says why.
 */
char *lid_store_find(const LidStore *stores, const LidElf *guest,
                     const char *soname, char **refusal);

#endif
