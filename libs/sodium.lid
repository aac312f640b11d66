/*
 * libsodium
 *
 * It is opt-in because only its x86-64 build has AES-GCM. Under it, a program
 * finds crypto_aead_aes256gcm_is_available() false on AArch64.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libsodium.so.23" [stateful, opt_in, package("libsodium23"), version(sodium_version_string)];

include "generated/debian-12/sodium.lid";

[guest] sodium_version_string;
/* Programs only take their addresses, and the guest's functions do the same job. */
[guest] randombytes_internal_implementation, randombytes_sysrandom_implementation;
