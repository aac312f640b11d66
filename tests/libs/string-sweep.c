/*
 * Prints a digest of what each string routine gives, over many lengths,
 * alignments and contents.
 *
 * Usage: string-sweep NAME...
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define SIZE 1024
#define ROUNDS 3000

/*
 * The result is a p(ointer), n(umber) or i(nt). Parameters are strings (a, b,
 * a short s, and o overlapping a), a c(haracter), and lengths (n, and m of s).
 */
static const char *const shapes[][2] = {
    { "memchr", "pacn" }, { "memcmp", "iabn" }, { "memcpy", "pabn" },
    { "memmem", "pansm" }, { "memmove", "paon" }, { "memrchr", "pacn" },
    { "memset", "pacn" }, { "rawmemchr", "pac" }, { "strchr", "pac" },
    { "strchrnul", "pac" }, { "strcmp", "iab" }, { "strcspn", "nas" },
    { "strlen", "na" }, { "strncmp", "iabn" }, { "strnlen", "nan" },
    { "strpbrk", "pas" }, { "strrchr", "pac" }, { "strspn", "nas" },
    { "strstr", "pas" },
};

typedef uintptr_t Function(uintptr_t, uintptr_t, uintptr_t, uintptr_t);

static unsigned char memory[3][SIZE] __attribute__((aligned(64)));
static uint64_t state;

static unsigned below(unsigned limit)
{
    state = state * 6364136223846793005ull + 1442695040888963407ull;
    return (state >> 33) % limit;
}

static uint64_t try_once(Function *function, const char *shape)
{
    static const unsigned char alphabet[] = "abc\x01\x7f\x80\xff";
    unsigned length = below(below(4) ? 40 : 400), part = below(4);
    unsigned char *a = memory[0] + 64 + below(64), *b = memory[1] + below(64);
    uintptr_t arguments[4] = { }, values[128], result;

    for (unsigned i = 0; i < length; i++) {
        a[i] = b[i] = alphabet[below(7)];
    }
    a[length] = b[length] = 0;
    b[below(length + 1)] = alphabet[below(8)];
    b[length + 1] = 0;
    for (unsigned i = 0; i < part; i++) {
        memory[2][i] = alphabet[below(7)];
    }
    memory[2][part] = 0;

    values['a'] = (uintptr_t)a;
    values['b'] = (uintptr_t)b;
    values['o'] = (uintptr_t)a - 40 + below(80);
    values['s'] = (uintptr_t)memory[2];
    values['c'] = a[below(length + 1)] | below(2) << 8;
    values['n'] = below(length + 2);
    values['m'] = part;
    for (int i = 1; shape[i]; i++) {
        arguments[i - 1] = values[(int)shape[i]];
    }
    result = function(arguments[0], arguments[1], arguments[2], arguments[3]);
    if (shape[0] == 'i') {
        result = (int)result;
    } else if (shape[0] == 'p' && result) {
        result -= (uintptr_t)memory;
    }
    for (unsigned i = 0; i < length + 2; i++) {
        result = result * 31 + a[i];
    }
    return result;
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        Function *function = dlsym(RTLD_DEFAULT, argv[i]);
        const char *shape = NULL;
        uint64_t digest = 0;

        for (int j = 0; j < sizeof(shapes) / sizeof(*shapes); j++) {
            shape = strcmp(shapes[j][0], argv[i]) ? shape : shapes[j][1];
        }
        if (!shape) {
            fprintf(stderr, "add a shape for %s\n", argv[i]);
            return 1;
        }
        state = 1;
        for (int round = 0; round < ROUNDS; round++) {
            digest = digest * 0x100000001b3 + try_once(function, shape);
        }
        printf("%s %" PRIx64 "\n", argv[i], digest);
    }
    return 0;
}
