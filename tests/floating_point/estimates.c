/*
 * rcpps and rsqrtps differ between makers, so check only what all promise.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <math.h>
#include <stdio.h>
#include <xmmintrin.h>

static volatile __m128 input, results[4]; /* never folded */

static void estimate(float value)
{
    unsigned flags;

    input = _mm_set1_ps(value);
    _mm_setcsr(0x1f80);
    results[0] = _mm_rcp_ps(input);
    results[1] = _mm_rcp_ss(input);
    results[2] = _mm_rsqrt_ps(input);
    results[3] = _mm_rsqrt_ss(input);
    flags = _mm_getcsr();

    printf("%a: %x", value, flags);
    for (int i = 0; i < 4; i++) {
        double exact = 1 / (i < 2 ? value : sqrt(value));

        if (isnormal(exact)) {
            printf(" %d", fabs(results[i][0] / exact - 1) <= 1.5 / 4096);
        } else {
            printf(" %a", results[i][0]);
        }
    }
    printf(" %a %a\n", results[1][3], results[3][3]);
}

int main(void)
{
    static const float values[] = {
        0, -0.0, 1, 3, -7, 1 / 1e30, 1e30, INFINITY, -INFINITY, NAN, -NAN
    };

    for (size_t i = 0; i < sizeof(values) / sizeof(values[0]); i++) {
        estimate(values[i]);
    }
    return 0;
}
