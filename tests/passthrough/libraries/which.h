/*
 * A library that tells which of its copies is running
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef WHICH_H
#define WHICH_H

/* Each of these returns "guest" or "host". */
const char *which_side(void);
const char *which_leaf_side(void);
const char *which_ifunc_side(void);

int which_version(void);
int which_count(void);

/* Version WHICH_1 of this returns 1, and WHICH_2 returns 2. */
int which_answer(void);

/* Only a copy built with EXTRA has this. */
int which_extra(void);

#endif
