/*
 * Scalar floating point: gravity, the Mandelbrot set and an integral.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <math.h>
#include "job.h"

#define BODIES 16

typedef struct Body {
    double x, y, z, vx, vy, vz, mass;
} Body;

void advance(Body *bodies, int count, double dt)
{
    for (Body *a = bodies; a < bodies + count; a++) {
        for (Body *b = a + 1; b < bodies + count; b++) {
            double x = a->x - b->x, y = a->y - b->y, z = a->z - b->z;
            double square = x * x + y * y + z * z + 0.01;
            double pull = dt / (square * sqrt(square));

            a->vx -= x * b->mass * pull;
            a->vy -= y * b->mass * pull;
            a->vz -= z * b->mass * pull;
            b->vx += x * a->mass * pull;
            b->vy += y * a->mass * pull;
            b->vz += z * a->mass * pull;
        }
        a->x += dt * a->vx;
        a->y += dt * a->vy;
        a->z += dt * a->vz;
    }
}

int escape_time(float re, float im, int limit)
{
    float x = 0, y = 0;
    int i;

    for (i = 0; i < limit && x * x + y * y < 4; i++) {
        float next = x * x - y * y + re;

        y = 2 * x * y + im;
        x = next;
    }
    return i;
}

double integrate(double from, double to, int steps)
{
    double width = (to - from) / steps, sum = 0;

    for (int i = 0; i < steps; i++) {
        double x = from + (i + 0.5) * width;

        sum += 4 / (1 + x * x);
    }
    return sum * width;
}

uint64_t run_job(uint64_t seed)
{
    Body bodies[BODIES] = { };
    uint64_t answer = integrate(0, seed, 50000) * 1e9;

    for (int i = 0; i < BODIES; i++) {
        bodies[i].x = next_random(&seed) % 1000 * 0.01;
        bodies[i].y = next_random(&seed) % 1000 * 0.01;
        bodies[i].z = next_random(&seed) % 1000 * 0.01;
        bodies[i].mass = 1 + i * 0.1;
    }
    for (int step = 0; step < 200; step++) {
        advance(bodies, BODIES, 0.01);
    }
    for (int point = 0; point < 64 * 64; point++) {
        answer += escape_time(point % 64 * 0.04f - 2, point / 64 * 0.04f - 1.3f,
                              60);
    }
    return answer + (uint64_t)fabs(bodies[0].x * 1e9);
}
