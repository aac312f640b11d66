/*
 * OpenSSL 3. libssl holds libcrypto's objects, so they go native together.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libcrypto.so.3"
    [stateful, group(openssl), package("libssl3"), version(OpenSSL_version_num)];

include "generated/debian-12/crypto.lid";
include "generated/debian-13/crypto.lid";

/* Programs compare these with the header that they were built with. */
[guest] OPENSSL_version_build_metadata, OPENSSL_version_major,
        OPENSSL_version_minor, OPENSSL_version_patch,
        OPENSSL_version_pre_release, OpenSSL_version, OpenSSL_version_num;

/* OpenSSL_version() prints what this leaves in the same copy of the library. */
[guest] OPENSSL_info;

/* Each feature release has other defaults and algorithms. Patches keep them. */
trait "minor version" [call(OPENSSL_version_minor)];

include "parts/crypto.lid";
trait "MODULESDIR" [call(OpenSSL_version), with(8), quoted, modules];

/* It takes a size_t or a string. */
[reviewed] EVP_PKEY_Q_keygen;

/* Exports that no installed header declares. */
[override] void *BIO_f_brotli();
[override] void *BIO_f_zlib();
[override] void *BIO_f_zstd();
[override] si32 asn1_d2i_read_bio(void *bio, void **buffer);

library "libssl.so.3" [stateful, group(openssl), package("libssl3")];

include "generated/debian-12/ssl.lid";
include "generated/debian-13/ssl.lid";

trait "protocols" [exports(SSLv3_method), exports(TLSv1_method), exports(TLSv1_1_method),
                   exports(DTLSv1_method), exports(SSL_CTX_use_psk_identity_hint)];
