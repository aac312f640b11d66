/*
 * 128-bit digests, for keys and checksums
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#define XXH_INLINE_ALL
#include "xxhash-inline.h"
#include "tcg/image/digest.h"

void tbc_digest_add(TbcDigest *digest, const void *data, size_t size)
{
    XXH128_hash_t part = XXH3_128bits(data, size);
    uint64_t chain[] = { digest->low, digest->high, part.low64, part.high64 };
    XXH128_hash_t whole = XXH3_128bits(chain, sizeof(chain));

    *digest = (TbcDigest) { whole.low64, whole.high64 };
}
