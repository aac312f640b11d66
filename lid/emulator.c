/*
 * All that the runtime asks of the emulator
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdlib.h>
#include "lid/emulator.h"

LidEmulator lid_emulator;

void lid_log(const char *format, ...)
{
    g_autofree char *message = NULL;
    va_list args;

    if (lid_emulator.log) {
        va_start(args, format);
        message = g_strdup_vprintf(format, args);
        va_end(args);
        lid_emulator.log(message);
    }
}

void lid_fatal(const char *format, ...)
{
    va_list args;
    char *message;

    va_start(args, format);
    message = g_strdup_vprintf(format, args);
    va_end(args);
    lid_emulator.fatal(message);
    abort();
}
