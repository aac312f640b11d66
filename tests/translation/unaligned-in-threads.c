/*
 * Unaligned accesses between values that stay in the host's registers
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static char bytes[256];

static void *mix(void *unused)
{
    uint64_t a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, word;

    for (int i = 0; i < 200; i++) {
        a += b * 3, b ^= c + i, c += d * 5, d ^= e + a;
        e += f * 7, f ^= g + b, g += a * 9;
        memcpy(&word, bytes + i, sizeof(word));
        word += a ^ b ^ c ^ d ^ e ^ f ^ g;
        memcpy(bytes + i + 3, &word, sizeof(word));
        a ^= word, b += c, c ^= d, d += e, e ^= f, f += g;
    }
    printf("%lx %lx %lx\n", a, c ^ d, e ^ f ^ g);
    return NULL;
}

int main(void)
{
    pthread_t thread;

    pthread_create(&thread, NULL, mix, NULL);
    return pthread_join(thread, NULL);
}
