/*
 * A total, which shows whether all calls reach one copy of the library
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TALLY_H
#define TALLY_H

long tally_add(long amount);
long tally_add_twice(long amount);
long tally_add_one(void);
long tally_total(void);
void *tally_allocate(void);

#endif
