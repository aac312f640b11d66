/*
 * x87's usual cases, in integer arithmetic
 *
 * Those are zeros and normal numbers, rounded to the nearest of 64 bits. They
 * can raise no exception but the inexact one. softfloat has all the rest.
 * These are light helpers, so they must call nothing outside this file.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/host-utils.h"
#include "fpu/softfloat-types.h"
#include "target/i386/x87/words.h"

#define HELPER_H "target/i386/x87/helper.h"
#include "exec/helper-proto.h.inc"
#undef HELPER_H

#define SIGN 0x8000
#define BIAS 0x3fff
#define MAX_EXPONENT 0x7ffe
#define TOP_BIT (1ull << 63)

/* In the control and the status word. */
#define EXCEPTIONS 0x3f
#define INEXACT 0x20
#define PRECISION_AND_ROUNDING 0xf00
#define EXTENDED_AND_NEAREST 0x300

/* In EFLAGS. */
#define FLAGS_BELOW 0x01
#define FLAGS_EQUAL 0x40

typedef struct Number {
    uint64_t fraction;
    int exponent;
    unsigned sign;  /* 0 or SIGN */
} Number;

static inline QEMU_ALWAYS_INLINE
Number unpack(const floatx80 *x)
{
    return (Number) { x->low, x->high & ~SIGN, x->high & SIGN };
}

static inline QEMU_ALWAYS_INLINE
bool pack(floatx80 *x, unsigned sign, int exponent, uint64_t fraction)
{
    x->low = fraction;
    x->high = sign | exponent;
    return true;
}

static inline QEMU_ALWAYS_INLINE
bool is_in_range(int exponent, unsigned limit)
{
    return exponent - 1u < limit;
}

static inline QEMU_ALWAYS_INLINE
bool is_normal(Number n)
{
    return is_in_range(n.exponent, MAX_EXPONENT) && (n.fraction & TOP_BIT);
}

static inline QEMU_ALWAYS_INLINE
bool is_zero(Number n)
{
    return !n.exponent && !n.fraction;
}

static inline QEMU_ALWAYS_INLINE
bool is_usual(Number n)
{
    return likely(is_normal(n)) || is_zero(n);
}

/* softfloat's helpers notice a pending exception that has been unmasked. */
static inline QEMU_ALWAYS_INLINE
bool has_usual_modes(const X87Words *words)
{
    return (words->control & (PRECISION_AND_ROUNDING | INEXACT)) ==
           (EXTENDED_AND_NEAREST | INEXACT) &&
           !(words->status & ~words->control & EXCEPTIONS);
}

/* @rest is the part of a unit that follows @value. Ties go to even. */
static inline QEMU_ALWAYS_INLINE
bool rounds_up(uint64_t value, uint64_t rest)
{
    return (rest | (value & 1)) > TOP_BIT;
}

static inline QEMU_ALWAYS_INLINE
bool round_and_pack(X87Words *words, floatx80 *result, Number n,
                    uint64_t rest)
{
    /* That leaves room for a carry. */
    if (unlikely(!is_in_range(n.exponent, MAX_EXPONENT - 1))) {
        return false;
    }
    if (rest) {
        words->status |= INEXACT;
        n.fraction += rounds_up(n.fraction, rest);
        if (unlikely(!n.fraction)) {
            return pack(result, n.sign, n.exponent + 1, TOP_BIT);
        }
    }
    return pack(result, n.sign, n.exponent, n.fraction);
}

/* @a is normal, and no smaller in magnitude than @b. */
static inline QEMU_ALWAYS_INLINE
bool add_ordered(X87Words *words, floatx80 *result, Number a, Number b)
{
    int distance = a.exponent - b.exponent, shift;
    uint64_t aligned = 0, rest;

    if (likely(distance < 64)) {
        aligned = b.fraction >> distance;
        rest = b.fraction << 1 << (63 - distance);
    } else if (distance < 66) {
        rest = b.fraction >> (distance - 64) | (b.fraction & (distance - 64));
    } else {
        rest = b.fraction != 0;
    }

    if (a.sign == b.sign) {
        if (uadd64_overflow(a.fraction, aligned, &a.fraction)) {
            /* The distance was under 64, so the lowest bit of @rest is 0. */
            rest = a.fraction << 63 | rest >> 1;
            a.fraction = TOP_BIT | a.fraction >> 1;
            a.exponent++;
        }
        return round_and_pack(words, result, a, rest);
    }

    a.fraction -= aligned + (rest != 0);
    rest = -rest;
    if (unlikely(!a.fraction)) {
        if (!rest) {
            return pack(result, 0, 0, 0);
        }
        a.fraction = rest;
        a.exponent -= 64;
        rest = 0;
    }
    shift = clz64(a.fraction);
    a.fraction = a.fraction << shift | rest >> 1 >> (63 - shift);
    a.exponent -= shift;
    return round_and_pack(words, result, a, rest << shift);
}

static inline QEMU_ALWAYS_INLINE
bool is_smaller(Number a, Number b)
{
    return a.exponent != b.exponent ? a.exponent < b.exponent
                                    : a.fraction < b.fraction;
}

static inline QEMU_ALWAYS_INLINE
bool add(X87Words *words, floatx80 *result, Number a, Number b)
{
    if (unlikely(!is_usual(a) || !is_usual(b) || !has_usual_modes(words))) {
        return false;
    }
    if (is_smaller(a, b)) {
        return add_ordered(words, result, b, a);
    }
    return likely(a.fraction) ? add_ordered(words, result, a, b)
                              : pack(result, a.sign & b.sign, 0, 0);
}

uint64_t HELPER(x87_add)(void *words, void *result, const void *a,
                         const void *b)
{
    return add(words, result, unpack(a), unpack(b));
}

uint64_t HELPER(x87_subtract)(void *words, void *result, const void *a,
                              const void *b)
{
    Number negated = unpack(b);

    negated.sign ^= SIGN;
    return add(words, result, unpack(a), negated);
}

uint64_t HELPER(x87_multiply)(void *words, void *result, const void *x,
                              const void *y)
{
    Number a = unpack(x), b = unpack(y);
    uint64_t rest;

    if (unlikely(!is_usual(a) || !is_usual(b) || !has_usual_modes(words))) {
        return false;
    }
    a.sign ^= b.sign;
    a.exponent += b.exponent - BIAS + 1;
    mulu64(&rest, &a.fraction, a.fraction, b.fraction);
    if (!(a.fraction & TOP_BIT)) {
        if (unlikely(!a.fraction)) {
            return pack(result, a.sign, 0, 0);
        }
        a.fraction = a.fraction << 1 | rest >> 63;
        a.exponent--;
        rest <<= 1;
    }
    return round_and_pack(words, result, a, rest);
}

/* Returns 32 more bits of a quotient: a step of Knuth's algorithm D. */
static inline QEMU_ALWAYS_INLINE
uint64_t divide_step(uint64_t *remainder, uint32_t next,
                     uint64_t divisor)
{
    uint64_t digit = *remainder / (divisor >> 32);
    __int128_t left = ((__int128_t)*remainder << 32 | next) -
                      (__int128_t)digit * divisor;

    while (left < 0) {
        left += divisor;
        digit--;
    }
    *remainder = left;
    return digit;
}

uint64_t HELPER(x87_divide)(void *words, void *result, const void *x,
                            const void *y)
{
    Number a = unpack(x), b = unpack(y);
    uint64_t remainder = a.fraction;
    uint32_t next = 0;

    if (unlikely(!is_usual(a) || !is_normal(b) || !has_usual_modes(words))) {
        return false;
    }
    a.sign ^= b.sign;
    if (unlikely(!a.fraction)) {
        return pack(result, a.sign, 0, 0);
    }
    a.exponent += BIAS - 1 - b.exponent;
    if (remainder >= b.fraction) {
        next = remainder << 31;
        remainder >>= 1;
        a.exponent++;
    }
    a.fraction = divide_step(&remainder, next, b.fraction) << 32;
    a.fraction |= divide_step(&remainder, 0, b.fraction);
    /* A quotient is never a tie. */
    return round_and_pack(words, result, a,
                          remainder > b.fraction >> 1 ? -1 : remainder != 0);
}

uint64_t HELPER(x87_compare)(const void *x, const void *y)
{
    Number a = unpack(x), b = unpack(y);

    if (unlikely(!is_usual(a) || !is_usual(b))) {
        return -1;
    }
    if (a.sign != b.sign) {
        return !(a.fraction | b.fraction) ? FLAGS_EQUAL :
               a.sign ? FLAGS_BELOW : 0;
    }
    if (a.fraction == b.fraction && a.exponent == b.exponent) {
        return FLAGS_EQUAL;
    }
    return is_smaller(a, b) == !a.sign ? FLAGS_BELOW : 0;
}

static inline QEMU_ALWAYS_INLINE
bool widen(floatx80 *result, uint64_t bits, int exponent_bits,
           int fraction_bits)
{
    int top = (1 << exponent_bits) - 1, width = exponent_bits + fraction_bits;
    int exponent = bits >> fraction_bits & top;
    unsigned sign = bits >> width << 15;

    if (unlikely(!is_in_range(exponent, top - 1))) {
        return !(bits << (64 - width)) && pack(result, sign, 0, 0);
    }
    return pack(result, sign, exponent + BIAS - top / 2,
                TOP_BIT | bits << (63 - fraction_bits));
}

uint64_t HELPER(x87_from_float)(void *result, uint64_t bits)
{
    return widen(result, bits, 8, 23);
}

uint64_t HELPER(x87_from_double)(void *result, uint64_t bits)
{
    return widen(result, bits, 11, 52);
}

uint64_t HELPER(x87_from_integer)(void *result, uint64_t bits)
{
    uint64_t magnitude = uabs64(bits);
    int shift = clz64(magnitude);

    return magnitude ? pack(result, bits >> 63 << 15, BIAS + 63 - shift,
                            magnitude << shift)
                     : pack(result, 0, 0, 0);
}

static inline QEMU_ALWAYS_INLINE
uint64_t narrow(X87Words *words, Number n, int exponent_bits,
                int fraction_bits)
{
    int top = (1 << exponent_bits) - 1, exponent = n.exponent - BIAS + top / 2;
    uint64_t sign = (uint64_t)(n.sign >> 15) << (exponent_bits + fraction_bits);
    uint64_t fraction = n.fraction >> (63 - fraction_bits);
    uint64_t rest = n.fraction << (fraction_bits + 1);

    if (unlikely(!is_in_range(exponent, top - 2) || !(n.fraction & TOP_BIT) ||
                 !has_usual_modes(words))) {
        return is_zero(n) ? sign : -1;
    }
    if (rest) {
        words->status |= INEXACT;
    }
    /* The fraction's leading one, and any carry, add to the exponent. */
    return sign + ((uint64_t)(exponent - 1) << fraction_bits) + fraction +
           rounds_up(fraction, rest);
}

uint64_t HELPER(x87_to_float)(void *words, const void *x)
{
    return narrow(words, unpack(x), 8, 23);
}

uint64_t HELPER(x87_to_double)(void *words, const void *x)
{
    return narrow(words, unpack(x), 11, 52);
}
