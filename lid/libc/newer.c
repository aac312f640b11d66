/*
 * What a fetched library may need of a newer glibc than the host's
 *
 * This is a shared object of its own, which the loader searches after the host's
 * glibc, so it only fills gaps. qemu-lid fetch makes the versions optional.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <ctype.h>
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Under another name in C, since newer headers declare these their own way. */
#define PROVIDE(type, name, ...)                                            \
    type provide_##name(__VA_ARGS__) __asm__(#name);                        \
    type provide_##name(__VA_ARGS__)

/* Returns the digits after a "0b", which C23 added, or NULL. */
static const char *binary_digits(const char *text, int base, bool *is_negative)
{
    while (isspace((unsigned char)*text)) {
        text++;
    }
    *is_negative = *text == '-';
    text += *text == '-' || *text == '+';
    return (base == 0 || base == 2) && text[0] == '0' &&
           (text[1] == 'b' || text[1] == 'B') &&
           (text[2] == '0' || text[2] == '1') ? text + 2 : NULL;
}

static uintmax_t convert(const char *text, char **end, int base, bool is_signed)
{
    bool is_negative;
    const char *digits = binary_digits(text, base, &is_negative);
    char number[sizeof("-") + 65];
    size_t count;

    if (!digits) {
        return is_signed ? strtoimax(text, end, base) :
                           strtoumax(text, end, base);
    }
    if (end) {
        *end = (char *)digits + strspn(digits, "01");
    }
    digits += strspn(digits, "0");
    count = strspn(digits, "01");
    snprintf(number, sizeof(number), "%c%.*s", is_negative ? '-' : '+',
             count > 65 ? 65 : (int)count, digits);
    return !count ? 0 : is_signed ? strtoimax(number, NULL, 2) :
                                    strtoumax(number, NULL, 2);
}

/* All of these types have 64 bits, and no locale has other digits. */
#define PROVIDE_CONVERSION(name, is_signed)                                 \
    PROVIDE(uintmax_t, __isoc23_##name, const char *text, char **end,       \
            int base)                                                       \
    {                                                                       \
        return convert(text, end, base, is_signed);                         \
    }

PROVIDE_CONVERSION(strtol, true)
PROVIDE_CONVERSION(strtoll, true)
PROVIDE_CONVERSION(strtoimax, true)
PROVIDE_CONVERSION(strtol_l, true)
PROVIDE_CONVERSION(strtoll_l, true)
PROVIDE_CONVERSION(strtoul, false)
PROVIDE_CONVERSION(strtoull, false)
PROVIDE_CONVERSION(strtoumax, false)
PROVIDE_CONVERSION(strtoul_l, false)
PROVIDE_CONVERSION(strtoull_l, false)

#define PROVIDE_SCAN(name, Source)                                          \
    __attribute__((format(scanf, 2, 0)))                                    \
    int provide_v##name(Source, const char *, va_list)                      \
        __asm__("__isoc23_v" #name);                                        \
    int provide_v##name(Source source, const char *format, va_list args)    \
    {                                                                       \
        return v##name(source, format, args);                               \
    }                                                                       \
    PROVIDE(int, __isoc23_##name, Source source, const char *format, ...)   \
    {                                                                       \
        va_list args;                                                       \
        int count;                                                          \
        va_start(args, format);                                             \
        count = v##name(source, format, args);                              \
        va_end(args);                                                       \
        return count;                                                       \
    }

PROVIDE_SCAN(sscanf, const char *)
PROVIDE_SCAN(fscanf, FILE *)

PROVIDE(size_t, strlcpy, char *to, const char *from, size_t size)
{
    size_t length = strlen(from);

    if (size) {
        *(char *)mempcpy(to, from, length < size ? length : size - 1) = '\0';
    }
    return length;
}

PROVIDE(size_t, strlcat, char *to, const char *from, size_t size)
{
    size_t used = strnlen(to, size);

    return used + provide_strlcpy(to + used, from, size - used);
}

#define PROVIDE_CHECKED(name)                                               \
    PROVIDE(size_t, __##name##_chk, char *to, const char *from,             \
            size_t size, size_t room)                                       \
    {                                                                       \
        if (size > room) {                                                  \
            abort();                                                        \
        }                                                                   \
        return provide_##name(to, from, size);                              \
    }

PROVIDE_CHECKED(strlcpy)
PROVIDE_CHECKED(strlcat)

/* These got a new version only to drop SVID's error handling. */
static double (*older_fmod)(double, double);
static float (*older_fmodf)(float, float);
static double (*older_exp10)(double);

static __attribute__((constructor)) void find_older_versions(void)
{
    void *math = dlopen(LIBM_SO, RTLD_NOW);

    older_fmod = dlsym(math, "fmod");
    older_fmodf = dlsym(math, "fmodf");
    older_exp10 = dlsym(math, "exp10");
}

PROVIDE(double, fmod, double x, double y)
{
    return older_fmod(x, y);
}

PROVIDE(float, fmodf, float x, float y)
{
    return older_fmodf(x, y);
}

PROVIDE(double, exp10, double x)
{
    return older_exp10(x);
}
