/*
 * What a fetched library may need of a newer glibc than the host's
 *
 * This is a shared object of its own, which the loader searches after the
 * host's glibc, so it only fills gaps. fetch makes the versions optional.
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

static uintmax_t older_convert(const char *text, char **end, int base,
                               bool is_signed)
{
    typeof(strtoimax) *to_signed = strtoimax;
    typeof(strtoumax) *to_unsigned = strtoumax;

    return is_signed ? to_signed(text, end, base) :
                       to_unsigned(text, end, base);
}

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
        return older_convert(text, end, base, is_signed);
    }
    if (end) {
        *end = (char *)digits + strspn(digits, "01");
    }
    digits += strspn(digits, "0");
    count = strspn(digits, "01");
    snprintf(number, sizeof(number), "%c%.*s", is_negative ? '-' : '+',
             count > 65 ? 65 : (int)count, digits);
    return count ? older_convert(number, NULL, 2, is_signed) : 0;
}

/* All of these types have 64 bits, and no locale has other digits. */
#define PROVIDE_CONVERSION(name, is_signed)                                 \
    uintmax_t __isoc23_##name(const char *text, char **end, int base)       \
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

__attribute__((format(scanf, 2, 0)))
int __isoc23_vsscanf(const char *text, const char *format, va_list args)
{
    return vsscanf(text, format, args);
}

__attribute__((format(scanf, 2, 3)))
int __isoc23_sscanf(const char *text, const char *format, ...)
{
    va_list args;
    int count;

    va_start(args, format);
    count = vsscanf(text, format, args);
    va_end(args);
    return count;
}

__attribute__((format(scanf, 2, 3)))
int __isoc23_fscanf(FILE *file, const char *format, ...)
{
    va_list args;
    int count;

    va_start(args, format);
    count = vfscanf(file, format, args);
    va_end(args);
    return count;
}

size_t strlcpy(char *to, const char *from, size_t size)
{
    size_t length = strlen(from);

    if (size) {
        *(char *)mempcpy(to, from, length < size ? length : size - 1) = '\0';
    }
    return length;
}

size_t strlcat(char *to, const char *from, size_t size)
{
    size_t used = strnlen(to, size);

    return used + strlcpy(to + used, from, size - used);
}

size_t __strlcpy_chk(char *to, const char *from, size_t size, size_t room)
{
    if (size > room) {
        abort();
    }
    return strlcpy(to, from, size);
}

size_t __strlcat_chk(char *to, const char *from, size_t size, size_t room)
{
    if (size > room) {
        abort();
    }
    return strlcat(to, from, size);
}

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

double fmod(double x, double y)
{
    return older_fmod(x, y);
}

float fmodf(float x, float y)
{
    return older_fmodf(x, y);
}

double exp10(double x)
{
    return older_exp10(x);
}
