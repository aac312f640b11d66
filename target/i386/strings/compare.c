/*
 * SSE4.2's string comparisons, a whole vector at a time
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"

#define HELPER_H "target/i386/strings/helper.h"
#include "exec/helper-proto.h.inc"
#undef HELPER_H

FIELD(CONTROL, WORDS, 0, 1)
FIELD(CONTROL, SIGNED, 1, 1)
FIELD(CONTROL, KIND, 2, 2)
FIELD(CONTROL, NEGATES, 4, 1)
FIELD(CONTROL, ONLY_VALID, 5, 1)
FIELD(CONTROL, FROM_TOP, 6, 1)  /* or, for a mask, whole elements */
/* The translator adds these: the opcode's low bits, and REX.W. */
FIELD(CONTROL, GIVES_INDEX, 8, 1)
FIELD(CONTROL, IMPLICIT, 9, 1)
FIELD(CONTROL, WIDE, 10, 1)

enum { EQUAL_ANY, RANGES, EQUAL_EACH, EQUAL_ORDERED };

typedef int8_t Bytes __attribute__((vector_size(16)));
typedef int16_t Words __attribute__((vector_size(16)));
typedef uint64_t Halves __attribute__((vector_size(16)));

/* These give all ones in each element for which they hold. */

static inline QEMU_ALWAYS_INLINE
Bytes equal(Bytes a, Bytes b, bool words)
{
    return words ? (Bytes)((Words)a == (Words)b) : a == b;
}

static inline QEMU_ALWAYS_INLINE
Bytes greater(Bytes a, Bytes b, bool words)
{
    return words ? (Bytes)((Words)a > (Words)b) : a > b;
}

static inline QEMU_ALWAYS_INLINE
Bytes repeated(Bytes a, int i, bool words)
{
    return words ? (Bytes)((Words) { } + ((Words)a)[i]) : (Bytes) { } + a[i];
}

static inline QEMU_ALWAYS_INLINE
Bytes weights(bool words)
{
    return (Bytes)(words ? (Halves) { 0x0008000400020001, 0x0080004000200010 }
                         : (Halves) { 0x8040201008040201, 0x8040201008040201 });
}

/* The product adds up a word's bytes. */
static inline QEMU_ALWAYS_INLINE
unsigned bits_of(Bytes mask, bool words)
{
    Halves weighed = (Halves)(mask & weights(words));

    return weighed[0] * 0x0101010101010101 >> 56 |
           weighed[1] * 0x0101010101010101 >> 56 << (words ? 0 : 8);
}

static inline QEMU_ALWAYS_INLINE
Bytes mask_of(unsigned bits, bool words)
{
    Halves spread = { bits & 0xff, words ? bits : bits >> 8 };

    return equal((Bytes)(spread * 0x0101010101010101) & weights(words),
                 weights(words), words);
}

static inline QEMU_ALWAYS_INLINE
int length_of(Bytes string, target_long given, uint32_t control,
              bool words)
{
    int count = 16 >> words;

    if (control & R_CONTROL_IMPLICIT_MASK) {
        return ctz32(bits_of(equal(string, (Bytes) { }, words), words) |
                     1 << count);
    }
    return MIN(uabs64(control & R_CONTROL_WIDE_MASK ? given : (int32_t)given),
               count);
}

/* A bit for each element of @b. */
static inline QEMU_ALWAYS_INLINE
unsigned matches(Bytes a, int a_length, Bytes b, unsigned b_valid,
                 uint32_t control, bool words)
{
    unsigned all = words ? 0xff : 0xffff, a_valid = (1 << a_length) - 1;
    unsigned starts = all;
    Bytes found = { };

    switch (FIELD_EX32(control, CONTROL, KIND)) {
    case EQUAL_ANY:
        for (int i = 0; i < a_length; i++) {
            found |= equal(repeated(a, i, words), b, words);
        }
        return bits_of(found, words) & b_valid;
    case RANGES:
        if (!(control & R_CONTROL_SIGNED_MASK)) {
            Bytes signs = words ? (Bytes)((Words) { } + INT16_MIN)
                                : (Bytes) { } + INT8_MIN;

            a ^= signs;
            b ^= signs;
        }
        for (int i = 0; i + 1 < a_length; i += 2) {
            found |= ~(greater(repeated(a, i, words), b, words) |
                       greater(b, repeated(a, i + 1, words), words));
        }
        return bits_of(found, words) & b_valid;
    case EQUAL_EACH:
        return (bits_of(equal(a, b, words), words) & a_valid & b_valid) |
               (~(a_valid | b_valid) & all);
    default:
        /* A match may run on past the end of the vector. */
        for (int i = 0; i < a_length && starts; i++) {
            starts &= ((bits_of(equal(repeated(a, i, words), b, words), words) &
                        b_valid) | ~all) >> i;
        }
        return starts;
    }
}

static inline QEMU_ALWAYS_INLINE
uint32_t compare(CPUX86State *env, Bytes a, Bytes b, uint32_t control,
                 bool words)
{
    int count = 16 >> words;
    int a_length = length_of(a, env->regs[R_EAX], control, words);
    int b_length = length_of(b, env->regs[R_EDX], control, words);
    unsigned b_valid = (1 << b_length) - 1;
    unsigned result = matches(a, a_length, b, b_valid, control, words);
    bool from_top = control & R_CONTROL_FROM_TOP_MASK;

    if (control & R_CONTROL_NEGATES_MASK) {
        result ^= control & R_CONTROL_ONLY_VALID_MASK ? b_valid
                                                      : (1 << count) - 1;
    }
    if (control & R_CONTROL_GIVES_INDEX_MASK) {
        env->regs[R_ECX] = !result ? count :
                           from_top ? 31 - clz32(result) : ctz32(result);
    } else {
        Bytes mask = from_top ? mask_of(result, words)
                              : (Bytes)(Halves) { result };

        memcpy(&env->xmm_regs[0], &mask, sizeof(mask));
    }
    return (result ? CC_C : 0) | (result & 1 ? CC_O : 0) |
           (b_length < count ? CC_Z : 0) | (a_length < count ? CC_S : 0);
}

uint64_t HELPER(compare_strings)(CPUX86State *env, const void *first,
                                 const void *second, uint32_t control)
{
    Bytes a = *(const Bytes *)first, b = *(const Bytes *)second;

    return control & R_CONTROL_WORDS_MASK ? compare(env, a, b, control, true)
                                          : compare(env, a, b, control, false);
}
