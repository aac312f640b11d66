/*
 * Native libraries use the guest's stdio
 *
 * So every FILE is the guest's, whichever side made it, and output keeps its
 * order. Only formatting happens on the host, where the arguments are.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdio.h>
#include <stdlib.h>
#include "lid/call.h"
#include "lid/libc/imports.h"
#include "lid/module.h"

/* Returns NULL while the guest has no such variable. */
static FILE *guest_standard_stream(int fd)
{
    static const char *const names[] = { "stdin", "stdout", "stderr" };
    static FILE **variables[G_N_ELEMENTS(names)];

    if (!variables[fd]) {
        variables[fd] = (FILE **)lid_guest_symbol(names[fd]);
    }
    return variables[fd] ? *variables[fd] : NULL;
}

/* A constructor may have kept one of the host's streams. */
bool lid_stream_for_call(uint64_t *stream)
{
    FILE *own[] = { stdin, stdout, stderr };

    for (int fd = 0; fd < G_N_ELEMENTS(own); fd++) {
        FILE *guest = guest_standard_stream(fd);

        if (guest && (*stream == (uintptr_t)own[fd] ||
                      *stream == (uintptr_t)guest)) {
            *stream = (uintptr_t)(lid_thread.current ? guest : own[fd]);
            return lid_thread.current;
        }
    }
    return *stream ? lid_emulator.owns((void *)*stream) : !!lid_thread.current;
}

static G_GNUC_PRINTF(2, 0)
int print(FILE *file, const char *format, va_list args)
{
    uint64_t stream = (uintptr_t)file;
    char *text;
    int length;

    if (!lid_stream_for_call(&stream)) {
        length = vfprintf((FILE *)stream, format, args);
        fflush((FILE *)stream);
        return length;
    }
    length = vasprintf(&text, format, args);
    if (length >= 0) {
        if (lid_call_guest_libc("fwrite", (uintptr_t)text, 1, length,
                                stream) != length) {
            length = -1;
        }
        free(text);
    }
    return length;
}

static G_GNUC_PRINTF(3, 0)
int wrap_vfprintf_chk(FILE *file, int flag, const char *format, va_list args)
{
    return print(file, format, args);
}

static G_GNUC_PRINTF(1, 0) int wrap_vprintf(const char *format, va_list args)
{
    return print(stdout, format, args);
}

static G_GNUC_PRINTF(2, 0)
int wrap_vprintf_chk(int flag, const char *format, va_list args)
{
    return print(stdout, format, args);
}

#define PRINT_ARGUMENTS(file, format) ({                                    \
        va_list args;                                                       \
        int length;                                                         \
        va_start(args, format);                                             \
        length = print(file, format, args);                                 \
        va_end(args);                                                       \
        length;                                                             \
    })

static G_GNUC_PRINTF(2, 3) int wrap_fprintf(FILE *file, const char *format, ...)
{
    return PRINT_ARGUMENTS(file, format);
}

static G_GNUC_PRINTF(3, 4)
int wrap_fprintf_chk(FILE *file, int flag, const char *format, ...)
{
    return PRINT_ARGUMENTS(file, format);
}

static G_GNUC_PRINTF(1, 2) int wrap_printf(const char *format, ...)
{
    return PRINT_ARGUMENTS(stdout, format);
}

static G_GNUC_PRINTF(2, 3) int wrap_printf_chk(int flag, const char *format, ...)
{
    return PRINT_ARGUMENTS(stdout, format);
}

#define WITH_UNLOCKED(name, arg) \
    LID_STREAM(name, arg), LID_STREAM(name "_unlocked", arg)
#define WITH_64(name, arg) LID_STREAM(name, arg), LID_STREAM(name "64", arg)

const LidImport lid_stdio_imports[] = {
    LID_WRAP("fprintf", wrap_fprintf),
    LID_WRAP("printf", wrap_printf),
    LID_WRAP("vfprintf", print),
    LID_WRAP("vprintf", wrap_vprintf),
    LID_WRAP("__fprintf_chk", wrap_fprintf_chk),
    LID_WRAP("__printf_chk", wrap_printf_chk),
    LID_WRAP("__vfprintf_chk", wrap_vfprintf_chk),
    LID_WRAP("__vprintf_chk", wrap_vprintf_chk),

    LID_FORWARD("fopen"), LID_FORWARD("fopen64"), LID_FORWARD("fdopen"),
    LID_FORWARD("tmpfile"), LID_FORWARD("tmpfile64"), LID_FORWARD("popen"),
    LID_FORWARD("fmemopen"), LID_FORWARD("open_memstream"),
    LID_FORWARD("puts"), LID_FORWARD("perror"),
    LID_FORWARD("putchar"), LID_FORWARD("putchar_unlocked"),
    LID_FORWARD("getchar"), LID_FORWARD("getchar_unlocked"),
    LID_FORWARD("scanf"), LID_FORWARD("__isoc99_scanf"),

    WITH_UNLOCKED("clearerr", 0), WITH_UNLOCKED("feof", 0),
    WITH_UNLOCKED("ferror", 0), WITH_UNLOCKED("fflush", 0),
    WITH_UNLOCKED("fgetc", 0), WITH_UNLOCKED("fgets", 2),
    WITH_UNLOCKED("fileno", 0), WITH_UNLOCKED("fputc", 1),
    WITH_UNLOCKED("fputs", 1), WITH_UNLOCKED("fread", 3),
    WITH_UNLOCKED("fwrite", 3), WITH_UNLOCKED("getc", 0),
    WITH_UNLOCKED("putc", 1),
    WITH_64("fgetpos", 0), WITH_64("freopen", 2), WITH_64("fseeko", 0),
    WITH_64("fsetpos", 0), WITH_64("ftello", 0),
    LID_STREAM("fclose", 0), LID_STREAM("pclose", 0),
    LID_STREAM("fseek", 0), LID_STREAM("ftell", 0), LID_STREAM("rewind", 0),
    LID_STREAM("flockfile", 0), LID_STREAM("ftrylockfile", 0),
    LID_STREAM("funlockfile", 0), LID_STREAM("ungetc", 1),
    LID_STREAM("getline", 2), LID_STREAM("getdelim", 3),
    LID_STREAM("setbuf", 0), LID_STREAM("setbuffer", 0),
    LID_STREAM("setlinebuf", 0), LID_STREAM("setvbuf", 0),
    LID_STREAM("fscanf", 0), LID_STREAM("__isoc99_fscanf", 0),
    LID_STREAM("__isoc23_fscanf", 0),
    LID_STREAM("fgetwc", 0), LID_STREAM("getwc", 0), LID_STREAM("fputwc", 1),
    LID_STREAM("putwc", 1), LID_STREAM("ungetwc", 1), LID_STREAM("fwide", 0),
    LID_STREAM("_IO_getc", 0), LID_STREAM("_IO_putc", 1),
    LID_STREAM("__fgets_chk", 3), LID_STREAM("__fgets_unlocked_chk", 3),
    LID_STREAM("__fread_chk", 4), LID_STREAM("__fread_unlocked_chk", 4),
    LID_STREAM("__fpending", 0), LID_STREAM("__fpurge", 0),
    LID_STREAM("__fsetlocking", 0), LID_STREAM("__getdelim", 3),
    LID_STREAM("__overflow", 0), LID_STREAM("__uflow", 0),
    { NULL }
};
