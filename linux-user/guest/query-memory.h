/*
 * The memory that a guest's function has while it is evaluated
 *
 * A library is judged before the guest's loader has relocated it, and by tools
 * that have no emulator. So a function reads the file's own bytes, and can
 * write only to a stack of its own.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_GUEST_QUERY_MEMORY_H
#define LINUX_USER_GUEST_QUERY_MEMORY_H

#include <string.h>

#include "lid/judge/judge.h"

#define QUERY_MAX_STEPS 4096
#define QUERY_STACK_SIZE 1024
#define QUERY_STACK UINT64_C(0x7ff000000000)
/* The words that the arguments point to. The stack starts below them. */
#define QUERY_OUTPUTS (QUERY_STACK + QUERY_STACK_SIZE - 8 * LID_GUEST_GPRS)
#define QUERY_EXIT 1            /* the return address */

typedef struct QueryMemory {
    const LidElf *elf;
    uint8_t stack[QUERY_STACK_SIZE];
} QueryMemory;

/* These two keep the low @size bytes. */
static inline uint64_t cut(uint64_t value, unsigned size)
{
    return value << (64 - 8 * size) >> (64 - 8 * size);
}

static inline int64_t extend(uint64_t value, unsigned size)
{
    return (int64_t)(value << (64 - 8 * size)) >> (64 - 8 * size);
}

static inline bool query_is_relocated(const LidElf *elf, uint64_t address)
{
    GArray *segments = lid_elf_info(elf)->segments;

    for (guint i = 0; i < segments->len; i++) {
        LidElfSegment *segment = &g_array_index(segments, LidElfSegment, i);

        if (address - segment->address < segment->memory_size) {
            return segment->writable;
        }
    }
    return false;
}

static inline bool query_load(const QueryMemory *memory, uint64_t address,
                              unsigned size, uint64_t *value)
{
    uint64_t in_file = address - LID_QUERY_BIAS;
    const uint8_t *bytes;
    size_t available;

    *value = 0;
    if (address - QUERY_STACK <= QUERY_STACK_SIZE - size) {
        memcpy(value, memory->stack + (address - QUERY_STACK), size);
        return true;
    }
    if (size == 8 && query_is_relocated(memory->elf, in_file)) {
        return lid_elf_word(memory->elf, LID_QUERY_BIAS, in_file, value);
    }
    bytes = lid_elf_at(memory->elf, in_file, &available);
    if (available >= size) {
        memcpy(value, bytes, size);
    }
    return available >= size;
}

static inline bool query_store(QueryMemory *memory, uint64_t address,
                               unsigned size, uint64_t value)
{
    if (address - QUERY_STACK > QUERY_STACK_SIZE - size) {
        return false;
    }
    memcpy(memory->stack + (address - QUERY_STACK), &value, size);
    return true;
}

static inline uint64_t query_argument(const LidQuery *query, unsigned index)
{
    return index >= query->has_argument && index < query->output_count ?
           QUERY_OUTPUTS + 8 * index : index ? 0 : query->argument;
}

static inline void query_read_outputs(const QueryMemory *memory,
                                      LidQuery *query)
{
    memcpy(query->outputs, memory->stack + (QUERY_OUTPUTS - QUERY_STACK),
           sizeof(query->outputs));
}

#endif
