/*
 * zlib's crc32(), for QEMU's helpers of the CRC32 instructions
 *
 * They alone would link the emulator to that library, which slows every start.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdint.h>
#include <zlib.h>

#define POLYNOMIAL 0xedb88320

static uint32_t table[256];

static void __attribute__((constructor)) fill_table(void)
{
    for (int byte = 0; byte < 256; byte++) {
        uint32_t sum = byte;

        for (int bit = 0; bit < 8; bit++) {
            sum = sum >> 1 ^ (sum & 1 ? POLYNOMIAL : 0);
        }
        table[byte] = sum;
    }
}

__attribute__((visibility("hidden")))
uLong crc32(uLong crc, const Bytef *data, uInt size)
{
    uint32_t sum = ~crc;

    while (size--) {
        sum = sum >> 8 ^ table[(uint8_t)sum ^ *data++];
    }
    return ~sum;
}
