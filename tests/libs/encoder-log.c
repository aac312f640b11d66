/*
 * x264 logs through a va_list, to a function in the program's struct
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <x264.h>

static void print(void *stream, int level, const char *format, va_list list)
{
    if (strstr(format, "profile")) {
        vfprintf(stream, format, list);
    }
}

int main(void)
{
    x264_param_t given, taken;
    x264_t *encoder;

    x264_param_default(&given);
    given.i_width = given.i_height = 64;
    given.pf_log = print;
    given.p_log_private = stdout;
    encoder = x264_encoder_open(&given);
    x264_encoder_parameters(encoder, &taken);
    x264_encoder_close(encoder);
    return given.pf_log != print || taken.pf_log != print;
}
