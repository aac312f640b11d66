/*
 * OpenSSL 1.1. Few hosts have it, so it usually goes native after qemu-lid fetch.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libcrypto.so.1.1" [stateful, group(openssl11), package("libssl1.1")];

include "generated/debian-11/crypto-1.1.lid";

[guest] OpenSSL_version, OpenSSL_version_num;
trait "version" [call(OpenSSL_version_num)];

include "parts/crypto.lid";

[override] si32 ERR_load_DSO_strings();
[override] si32 OPENSSL_memcmp(const void *first, const void *second, uword size);

library "libssl.so.1.1" [stateful, group(openssl11), package("libssl1.1")];

include "generated/debian-11/ssl-1.1.lid";

trait "protocols" [exports(SSLv3_method), exports(TLSv1_method), exports(TLSv1_1_method),
                   exports(DTLSv1_method), exports(SSL_CTX_use_psk_identity_hint)];
