/*
 * Hashes MEBIBYTES with the program's own copy of OpenSSL, which picks the
 * best code that the CPU has.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#define OPENSSL_SUPPRESS_DEPRECATED /* EVP would link the whole library in */
#include <openssl/sha.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    static unsigned char data[1 << 20];
    unsigned char digest[SHA256_DIGEST_LENGTH];
    SHA256_CTX context;

    if (argc < 2) {
        return 1;
    }
    for (size_t i = 0; i < sizeof(data); i++) {
        data[i] = i * i >> 8;
    }
    SHA256_Init(&context);
    for (int left = atoi(argv[1]); left > 0; left--) {
        SHA256_Update(&context, data, sizeof(data));
    }
    SHA256_Final(digest, &context);
    for (size_t i = 0; i < sizeof(digest); i++) {
        printf("%02x", digest[i]);
    }
    printf("\n");
    return 0;
}
