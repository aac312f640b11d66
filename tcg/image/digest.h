/*
 * 128-bit digests, for keys and checksums
 *
 * Every start digests megabytes of code, so this is XXH3 and not a
 * cryptographic hash.  It guards against accidents; file ownership guards
 * against other users.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TCG_IMAGE_DIGEST_H
#define TCG_IMAGE_DIGEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct TbcDigest {
    uint64_t low, high;
} TbcDigest;

/* Folds @data into @digest, which starts as zeros. */
void tbc_digest_add(TbcDigest *digest, const void *data, size_t size);

#define tbc_digest_add_value(digest, value) \
    tbc_digest_add(digest, &(value), sizeof(value))

static inline bool tbc_digest_equal(TbcDigest a, TbcDigest b)
{
    return a.low == b.low && a.high == b.high;
}

#endif
