/*
 * Every triple of the values at which AArch64 and x86 part ways, in every
 * mode, with and without an earlier underflow whose flag must survive.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

typedef double Doubles __attribute__((vector_size(16)));
typedef float Floats __attribute__((vector_size(16)));
typedef uint64_t Bits __attribute__((vector_size(16)));

/* The fourth times the fifth is tiny before rounding, but not after. */
static const float floats[] = {
    0, -1, FLT_MIN, FLT_MIN * (1 + FLT_EPSILON), 1 - FLT_EPSILON,
    -FLT_MIN * (1 + FLT_EPSILON), FLT_MIN * (1 - FLT_EPSILON), -FLT_TRUE_MIN,
    INFINITY, NAN, __builtin_nansf("1"), 0x1p31, -0x1p31, 1 / 0x1p60,
};
static const double doubles[] = {
    0, -1, DBL_MIN, DBL_MIN * (1 + DBL_EPSILON), 1 - DBL_EPSILON,
    -DBL_MIN * (1 + DBL_EPSILON), DBL_MIN * (1 - DBL_EPSILON), -DBL_TRUE_MIN,
    INFINITY, NAN, __builtin_nans("1"), 0x1p31 - 0.5, -0x1p31 - 0.5,
    FLT_MIN * (1 - 1 / 0x1p30),
};

#define DEFINE(name, is_double, inputs, text) \
    static Bits name(Bits a, Bits b, Bits c, double earlier, uint32_t *mxcsr) \
    { \
        asm volatile("ldmxcsr %1; mulsd %2, %2;" #name " " text "; stmxcsr %1" \
                     : "+x"(a), "+m"(*mxcsr), "+&x"(earlier) \
                     : "x"(b), "x"(c)); \
        return a; \
    }
#define ENTRY(name, is_double, inputs, text) { #name, is_double, inputs, name },

#define FAMILY(X, name, ...) \
    X(name##ss, 0, __VA_ARGS__) X(name##sd, 1, __VA_ARGS__) \
    X(name##ps, 0, __VA_ARGS__) X(name##pd, 1, __VA_ARGS__)
#define OPERATIONS(X) \
    FAMILY(X, add, 2, "%3, %0") FAMILY(X, mul, 2, "%3, %0") \
    FAMILY(X, div, 2, "%3, %0") FAMILY(X, min, 2, "%3, %0") \
    FAMILY(X, vfmadd231, 3, "%4, %3, %0") \
    X(vfnmsub132sd, 1, 3, "%4, %3, %0") X(vfmaddsub213ps, 0, 3, "%4, %3, %0") \
    X(cvtsd2ss, 1, 1, "%0, %0") X(cvtpd2ps, 1, 1, "%0, %0") \
    X(cvtpd2dq, 1, 1, "%0, %0") X(cvttpd2dq, 1, 1, "%0, %0") \
    X(cvtps2dq, 0, 1, "%0, %0")

OPERATIONS(DEFINE)

static const struct Operation {
    const char *name;
    int is_double, inputs;
    Bits (*run)(Bits a, Bits b, Bits c, double earlier, uint32_t *mxcsr);
} operations[] = { OPERATIONS(ENTRY) };

/* The other elements give exact zeros, or ordinary numbers. */
static Bits operand(const struct Operation *op, int index, int other)
{
    index %= ARRAY_SIZE(floats);
    return op->is_double ? (Bits)(Doubles) { doubles[index], other }
                         : (Bits)(Floats) { floats[index], other, 1, other };
}

static uint64_t digest_of(const struct Operation *op, uint32_t mode)
{
    int values = ARRAY_SIZE(floats), cases = pow(values, op->inputs);
    uint64_t digest = 0;

    for (int i = 0; i < cases * 2; i++) {
        int n = i / 2, other = i % 3;
        uint32_t mxcsr = 0x1f80 | mode;
        Bits r = op->run(operand(op, n, other), operand(op, n / values, other),
                         operand(op, n / values / values, other),
                         i % 2 ? DBL_MIN : 1, &mxcsr);

        __builtin_ia32_ldmxcsr(0x1f80);
        digest = (digest ^ digest >> 31 ^ r[0]) * 0x9e3779b97f4a7c15;
        digest = (digest ^ digest >> 31 ^ r[1]) * 0x9e3779b97f4a7c15;
        digest += mxcsr & ~0x02; /* the denormal flag is not on every host */
    }
    return digest;
}

int main(void)
{
    static const uint32_t modes[] = {
        0, 0x2000, 0x4000, 0x6000, 0x0040, 0x8000, 0x8040, 0xc040
    };

    for (size_t i = 0; i < ARRAY_SIZE(operations); i++) {
        for (size_t m = 0; m < ARRAY_SIZE(modes); m++) {
            printf("%s %04x %016" PRIx64 "\n", operations[i].name, modes[m],
                   digest_of(&operations[i], modes[m]));
        }
    }
    return 0;
}
