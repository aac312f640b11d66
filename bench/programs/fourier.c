/*
 * Fourier transforms by FFTW, there and back
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <fftw3.h>
#include <stdio.h>
#include <stdlib.h>

#define POINTS 16384

int main(int argc, char **argv)
{
    fftw_complex *data = fftw_alloc_complex(POINTS);
    fftw_complex *spectrum = fftw_alloc_complex(POINTS);
    fftw_complex *result = fftw_alloc_complex(POINTS);
    fftw_plan there = fftw_plan_dft_1d(POINTS, data, spectrum, FFTW_FORWARD,
                                       FFTW_ESTIMATE);
    fftw_plan back = fftw_plan_dft_1d(POINTS, spectrum, result, FFTW_BACKWARD,
                                      FFTW_ESTIMATE);

    for (int i = 0; i < POINTS; i++) {
        data[i][0] = i % 17;
        data[i][1] = i % 5;
    }
    for (int i = atoi(argv[1]); i > 0; i--) {
        fftw_execute(there);
        fftw_execute(back);
    }
    printf("%.4f %.4f\n", spectrum[964][0], result[99][0] / POINTS);
    return 0;
}
