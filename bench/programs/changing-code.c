/*
 * Code that comes, goes and changes. The parameter is a library to load.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include "kernel.h"

#define PAGE 4096
#define ROUNDS 100
#define FUNCTION_SIZE 32
#define FUNCTIONS (PAGE / FUNCTION_SIZE)
#define STEPS 32
#define RWX (PROT_READ | PROT_WRITE | PROT_EXEC)

static const char *library;
static uint32_t version;

static uint8_t *map_page(int prot)
{
    void *page = mmap(NULL, PAGE, prot, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    require(page != MAP_FAILED);
    return page;
}

/* Writes a function that returns a new value, unless its argument is zero. */
static void emit(uint8_t *code)
{
    /* xor %eax, %eax; test %edi, %edi; jz 1f; add $version, %eax; 1: ret */
    memcpy(code, "\x31\xc0\x85\xff\x74\x05\x05....\xc3", 12);
    version++;
    memcpy(code + 7, &version, sizeof(version));
}

static uint32_t call(uint8_t *code)
{
    return ((uint32_t (*)(int))code)(1);
}

static double load_and_unload(const char *name)
{
    int found = 0;

    for (int i = 0; i < ROUNDS; i++) {
        void *handle = dlopen(name, RTLD_NOW);

        require(handle);
        found += !dlclose(handle);
    }
    return found;
}

static double load_library(void)
{
    return load_and_unload(library);
}

static double load_zlib(void)
{
    return load_and_unload("libz.so.1");
}

static double map_executable(off_t offset)
{
    int fd = open(library, O_RDONLY), sum = 0;

    for (int i = 0; i < ROUNDS; i++) {
        uint8_t *text = mmap(NULL, PAGE, PROT_READ | PROT_EXEC, MAP_PRIVATE,
                             fd, offset);

        require(text != MAP_FAILED);
        sum += !munmap(text, PAGE);
    }
    close(fd);
    return sum;
}

static double map_header(void)
{
    return map_executable(0);
}

static double map_library(void)
{
    return map_executable(PAGE);
}

static double map_new_code(void)
{
    double sum = 0;

    for (int i = 0; i < ROUNDS; i++) {
        uint8_t *code = map_page(RWX);

        emit(code);
        sum += call(code) == version;
        munmap(code, PAGE);
    }
    return sum;
}

/* Each round rewrites some functions of a page, and calls some. */
static double rewrite(int written, int called, int prot)
{
    uint8_t *code = map_page(RWX);
    double sum = 0;

    version = 0;
    for (int n = 0; n < FUNCTIONS; n++) {
        emit(code + n * FUNCTION_SIZE);
    }
    for (int i = 0; i < ROUNDS; i++) {
        require(prot == RWX || !mprotect(code, PAGE, PROT_READ | PROT_WRITE));
        for (int n = 0; n < written; n++) {
            emit(code + (i + n) % called * FUNCTION_SIZE);
        }
        require(prot == RWX || !mprotect(code, PAGE, prot));
        for (int n = 0; n < called; n++) {
            sum += call(code + n * FUNCTION_SIZE);
        }
    }
    munmap(code, PAGE);
    return sum;
}

static double rewrite_one(void)
{
    return rewrite(1, 1, RWX);
}

static double rewrite_among(void)
{
    return rewrite(1, FUNCTIONS, RWX);
}

static double rewrite_all(void)
{
    return rewrite(FUNCTIONS, FUNCTIONS, RWX);
}

static double rewrite_protected(void)
{
    return rewrite(1, FUNCTIONS, PROT_READ | PROT_EXEC);
}

/* Each store patches the instruction after it, in a long run of branches. */
static double rewrite_self(void)
{
    /* mov %edi, 1f + 1(%rip); 1: add $0, %eax; jz 2f; 2: */
    static const char step[] = "\x89\x3d\1\0\0\0\x05\0\0\0\0\x74\0";
    uint8_t *code = map_page(RWX), *end = mempcpy(code, "\x31\xc0", 2);
    double sum = 0;

    for (int n = 0; n < STEPS; n++) {
        end = mempcpy(end, step, sizeof(step) - 1);
    }
    *end = 0xc3;
    for (int i = 0; i < ROUNDS; i++) {
        sum += ((uint32_t (*)(int))code)(i);
    }
    munmap(code, PAGE);
    return sum;
}

int main(int argc, char **argv)
{
    static const Kernel kernels[] = {
        { "dlopen", load_library },
        { "dlopen-zlib", load_zlib },
        { "map-header", map_header },
        { "map-library", map_library },
        { "map-code", map_new_code },
        { "rewrite-one", rewrite_one },
        { "rewrite-among", rewrite_among },
        { "rewrite-all", rewrite_all },
        { "rewrite-protected", rewrite_protected },
        { "rewrite-self", rewrite_self },
        { }
    };

    library = argv[1];
    return run_kernels(kernels, ROUNDS, argv);
}
