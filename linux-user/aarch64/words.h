/*
 * Reading AArch64 instructions without QEMU's decoder
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_AARCH64_WORDS_H
#define LINUX_USER_AARCH64_WORDS_H

#include <stdbool.h>
#include <stdint.h>

static inline uint32_t field(uint32_t word, unsigned start, unsigned length)
{
    return word >> start & ((1u << length) - 1);
}

static inline int64_t signed_field(uint32_t word, unsigned start,
                                   unsigned length)
{
    return (int32_t)(word << (32 - start - length)) >> (32 - length);
}

/* These include BTI, and the forms of PAC that older CPUs ignore. */
static inline bool is_hint(uint32_t word)
{
    return (word & 0xfffff01f) == 0xd503201f;
}

static inline bool is_bti(uint32_t word)
{
    return (word & 0xffffff3f) == 0xd503241f;
}

static inline bool is_adr_or_adrp(uint32_t word)
{
    return (word & 0x1f000000) == 0x10000000;
}

static inline uint64_t adr_result(uint32_t word, uint64_t pc)
{
    uint64_t distance = signed_field(word, 5, 19) * 4 + field(word, 29, 2);

    return word >> 31 ? (pc & -4096) + distance * 4096 : pc + distance;
}

#endif
