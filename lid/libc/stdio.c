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
#include "lid/call/call.h"
#include "lid/libc/imports.h"
#include "lid/object/module.h"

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

static G_GNUC_PRINTF(2, 3)
int wrap_printf_chk(int flag, const char *format, ...)
{
    return PRINT_ARGUMENTS(stdout, format);
}

const LidImport lid_stdio_imports[] = {
    LID_EMULATE("fprintf", wrap_fprintf),
    LID_EMULATE("printf", wrap_printf),
    LID_EMULATE("vfprintf", print),
    LID_EMULATE("vprintf", wrap_vprintf),
    LID_EMULATE("__fprintf_chk", wrap_fprintf_chk),
    LID_EMULATE("__printf_chk", wrap_printf_chk),
    LID_EMULATE("__vfprintf_chk", wrap_vfprintf_chk),
    LID_EMULATE("__vprintf_chk", wrap_vprintf_chk),

    LID_FORWARD("fopen"), LID_FORWARD("fopen64"), LID_FORWARD("fdopen"),
    LID_FORWARD("tmpfile"), LID_FORWARD("tmpfile64"), LID_FORWARD("popen"),
    LID_FORWARD("fmemopen"), LID_FORWARD("open_memstream"), LID_FORWARD("puts"),
    LID_FORWARD("perror"), LID_FORWARD("putchar"),
    LID_FORWARD("putchar_unlocked"), LID_FORWARD("getchar"),
    LID_FORWARD("getchar_unlocked"),
    LID_VARIADIC("scanf", LID_IMPORT_GUEST),
    LID_VARIADIC("__isoc99_scanf", LID_IMPORT_GUEST),
    LID_VARIADIC("__isoc23_scanf", LID_IMPORT_GUEST),

    LID_STREAM("clearerr", 0), LID_STREAM("clearerr_unlocked", 0),
    LID_STREAM("feof", 0), LID_STREAM("feof_unlocked", 0),
    LID_STREAM("ferror", 0), LID_STREAM("ferror_unlocked", 0),
    LID_STREAM("fflush", 0), LID_STREAM("fflush_unlocked", 0),
    LID_STREAM("fgetc", 0), LID_STREAM("fgetc_unlocked", 0),
    LID_STREAM("fgets", 2), LID_STREAM("fgets_unlocked", 2),
    LID_STREAM("fileno", 0), LID_STREAM("fileno_unlocked", 0),
    LID_STREAM("fputc", 1), LID_STREAM("fputc_unlocked", 1),
    LID_STREAM("fputs", 1), LID_STREAM("fputs_unlocked", 1),
    LID_STREAM("fread", 3), LID_STREAM("fread_unlocked", 3),
    LID_STREAM("fwrite", 3), LID_STREAM("fwrite_unlocked", 3),
    LID_STREAM("getc", 0), LID_STREAM("getc_unlocked", 0),
    LID_STREAM("putc", 1), LID_STREAM("putc_unlocked", 1),
    LID_STREAM("fgetpos", 0), LID_STREAM("fgetpos64", 0),
    LID_STREAM("freopen", 2), LID_STREAM("freopen64", 2),
    LID_STREAM("fseeko", 0), LID_STREAM("fseeko64", 0),
    LID_STREAM("fsetpos", 0), LID_STREAM("fsetpos64", 0),
    LID_STREAM("ftello", 0), LID_STREAM("ftello64", 0), LID_STREAM("fclose", 0),
    LID_STREAM("pclose", 0), LID_STREAM("fseek", 0), LID_STREAM("ftell", 0),
    LID_STREAM("rewind", 0), LID_STREAM("flockfile", 0),
    LID_STREAM("ftrylockfile", 0), LID_STREAM("funlockfile", 0),
    LID_STREAM("ungetc", 1), LID_STREAM("getline", 2),
    LID_STREAM("getdelim", 3), LID_STREAM("setbuf", 0),
    LID_STREAM("setbuffer", 0), LID_STREAM("setlinebuf", 0),
    LID_STREAM("setvbuf", 0),
    LID_VARIADIC("fscanf", LID_IMPORT_STREAM),
    LID_VARIADIC("__isoc99_fscanf", LID_IMPORT_STREAM),
    LID_VARIADIC("__isoc23_fscanf", LID_IMPORT_STREAM),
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
