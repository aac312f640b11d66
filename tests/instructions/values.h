/*
 * Seeded values for registers and memory, rich in boundary cases.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef VALUES_H
#define VALUES_H

#include <stddef.h>
#include <stdint.h>

/* In a tame pool, so few values are special that most operations see none. */
typedef enum Pool {
    DOUBLES, TAME_DOUBLES, FLOATS, TAME_FLOATS, INTEGERS, ANY, POOL_COUNT
} Pool;

void fill_pools(void);
void set_seed(uint64_t seed);
uint64_t next(void);
void draw(void *to, size_t size, Pool pool);

#endif
