/*
 * xxHash
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libxxhash.so.0" [stateful, package("libxxhash0"), version(XXH_versionNumber)];

include "generated/debian-12/xxhash.lid";
include "generated/debian-13/xxhash.lid";

[guest] XXH_featureTest, XXH_versionNumber;

/* Only x86-64 has these, which choose vector code by the CPU. */
[override, via(XXH3_64bits)]
    uword XXH3_64bits_dispatch(const void *data, uword size);
[override, via(XXH3_64bits_update)]
    ui32 XXH3_64bits_update_dispatch(void *state, const void *data, uword size);
[override, via(XXH3_64bits_withSecret)]
    uword XXH3_64bits_withSecret_dispatch(const void *data, uword size,
        const void *secret, uword secret_size);
[override, via(XXH3_64bits_withSeed)]
    uword XXH3_64bits_withSeed_dispatch(const void *data, uword size, ui64 seed);
[override, via(XXH3_128bits)]
    struct XXH128_hash_t XXH3_128bits_dispatch(const void *data, uword size);
[override, via(XXH3_128bits_update)]
    ui32 XXH3_128bits_update_dispatch(void *state, const void *data, uword size);
[override, via(XXH3_128bits_withSecret)]
    struct XXH128_hash_t XXH3_128bits_withSecret_dispatch(const void *data, uword size,
        const void *secret, uword secret_size);
[override, via(XXH3_128bits_withSeed)]
    struct XXH128_hash_t XXH3_128bits_withSeed_dispatch(const void *data, uword size, ui64 seed);
