/*
 * A library reads into a buffer that lies in the same host page as code
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <openssl/bio.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

static char buffer[16];

int main(void)
{
    BIO *bio = BIO_new_fd(STDIN_FILENO, BIO_NOCLOSE);

    for (int i = 0; i < 2; i++) {
        printf("%d %s\n", BIO_read(bio, buffer, 3), buffer);
    }
    return (uintptr_t)buffer - (uintptr_t)main >= 8192;
}
