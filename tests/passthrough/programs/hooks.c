/*
 * Writes jumps and breakpoints over library functions
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <dlfcn.h>
#include <math.h>
#include <sys/mman.h>
#include "scenario.h"
#include "tally.h"

enum { PAGE = 4096, RWX = PROT_READ | PROT_WRITE | PROT_EXEC };

typedef void Writer(uint8_t *code, const void *bytes, size_t size);

static uint8_t *page_of(uint8_t *code)
{
    return (uint8_t *)((uintptr_t)code & -PAGE);
}

static void by_store(uint8_t *code, const void *bytes, size_t size)
{
    size_t length = code + size - page_of(code);

    CHECK(!mprotect(page_of(code), length, RWX));
    memcpy(code, bytes, size);
    CHECK(!mprotect(page_of(code), length, PROT_READ | PROT_EXEC));
}

static void by_proc(uint8_t *code, const void *bytes, size_t size)
{
    int fd = open("/proc/self/mem", O_RDWR);

    CHECK(pwrite(fd, bytes, size, (uintptr_t)code) == size && !close(fd));
}

static void by_mapping(uint8_t *code, const void *bytes, size_t size)
{
    uint8_t *copy = mmap(NULL, PAGE, RWX, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    memcpy(copy, page_of(code), PAGE);
    memcpy(copy + (code - page_of(code)), bytes, size);
    CHECK(mremap(copy, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED,
                 page_of(code)) == page_of(code));
}

static Writer *overwrite = by_store;

static uint8_t *code_of(const char *name)
{
    return dlsym(RTLD_NEXT, name);
}

/* Room for new code, within reach of @code. */
static uint8_t *room_near(uint8_t *code)
{
    for (long step = 1 << 20;; step = step > 0 ? -step : (1 << 20) - step) {
        uint8_t *room = page_of(code) + step;

        if (mmap(room, PAGE, RWX, MAP_PRIVATE | MAP_ANONYMOUS |
                 MAP_FIXED_NOREPLACE, -1, 0) == room) {
            return room;
        }
    }
}

static uint8_t *put(uint8_t *at, const void *bytes, size_t size)
{
    memcpy(at, bytes, size);
    __builtin___clear_cache(at, at + size);
    return at + size;
}

static long (*original)(long);
static void wrap(const char *name, uint8_t *trampoline);

#ifdef __aarch64__
#include "hooks-aarch64.h"
#else
#include "hooks-x86_64.h"
#endif

static uint8_t saved[JUMP];

static void hook(uint8_t *code, void *replacement)
{
    uint8_t *relay = room_near(code), jump[JUMP];

    put_far_jump(relay, replacement);
    make_jump(jump, relay - code);
    put(saved, code, JUMP);
    overwrite(code, jump, JUMP);
}

static void unhook(uint8_t *code)
{
    overwrite(code, saved, JUMP);
}

static long fake(void)
{
    return 42;
}

static double fake_sin(void)
{
    return 42;
}

static void full_call(void)
{
    SHOW(tally_add(1));
    hook(code_of("tally_add"), fake);
    SHOW(tally_add(1));
    SHOW(((long (*)(long))code_of("tally_add"))(1));
    SHOW(tally_add_twice(1));
    unhook(code_of("tally_add"));
    SHOW(tally_add(1));
}

/* The only native calls of libm come after the bytes are restored. */
static void exact_call(void)
{
    double third = atof("1") / 3;       /* which sets the inexact flag */

    hook(code_of("sin"), fake_sin);
    SHOW(1000 * sin(third));
    unhook(code_of("sin"));
    SHOW(1000 * sin(third));
}

static void leaf_call(void)
{
    static const char text[] = "abcabc";

    CHECK(memrchr(text, 'a', 6) == text + 3);
    hook(code_of("memrchr"), fake);
    SHOW(memrchr(text, 'a', 6));
    unhook(code_of("memrchr"));
    CHECK(memrchr(text, 'b', 6) == text + 4);
}

static void plt_entry(void)
{
    uint8_t *entry = plt_entry_of_add_twice();

    SHOW(tally_add_twice(1));
    hook(entry, fake);
    SHOW(tally_add_twice(1));
    unhook(entry);
    SHOW(tally_add_twice(1));
}

static long wrapper(long amount)
{
    return 1000 + original(10 * amount);
}

static void wrap(const char *name, uint8_t *trampoline)
{
    long (*function)(long) = (void *)code_of(name);

    tally_add(1);
    original = (void *)trampoline;
    hook(code_of(name), wrapper);
    printf("%s: %ld", name, function(2));
    printf(" %ld", function(0));
    unhook(code_of(name));
    printf(" %ld\n", tally_add(1));
}

static uint8_t *breakpoint, displaced[sizeof(TRAP) - 1];
static int hits;

static void set_breakpoint(uint8_t *code)
{
    breakpoint = code;
    put(displaced, code, sizeof(displaced));
    overwrite(code, TRAP, sizeof(displaced));
}

/* Steps over the instruction, as a debugger does, and breaks there again. */
static void step_over(int number, siginfo_t *info, void *context)
{
#ifdef __aarch64__
    /* A program cannot step itself here, so each breakpoint is used once. */
    CHECK(info->si_addr == breakpoint);
    overwrite(breakpoint, displaced, sizeof(displaced));
    hits += 2;
#else
    enum { TRAP_FLAG = 0x100 };
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;

    if (registers[REG_EFL] & TRAP_FLAG) {
        set_breakpoint(breakpoint);
    } else {
        CHECK(--registers[REG_RIP] == (greg_t)breakpoint);
        overwrite(breakpoint, displaced, sizeof(displaced));
        hits++;
    }
    registers[REG_EFL] ^= TRAP_FLAG;
#endif
}

static void breakpoints(void)
{
    handle(SIGTRAP, step_over, 0);
    for (int i = 0; i < COUNT(in_prologue); i++) {
        tally_add(1);
        set_breakpoint(code_of("tally_add") + in_prologue[i]);
        SHOW(tally_add(10));
        SHOW(tally_add(100));
        overwrite(breakpoint, displaced, sizeof(displaced));
        SHOW(hits);
    }
    SHOW(tally_total());
}

static void *_Atomic freed;

static void watch_free(void *block)
{
    freed = block;
    original((long)block);
}

static void heap_function(void)
{
    uint8_t *code = code_of("free"), *room = room_near(code);
    void *_Atomic blocks[] = { tally_allocate(), malloc(1) };

    move_start_of_free(room, code);
    original = (void *)room;
    hook(code, watch_free);
    for (int i = 0; i < COUNT(blocks); i++) {
        free(blocks[i]);
        CHECK(freed == blocks[i]);
    }
    unhook(code);
}

/* This cannot work natively, so it runs only when asked for. */
static void past_the_prologue(void)
{
    uint8_t *code = code_of("tally_add_twice"), *room = room_near(code);

    put_far_jump(put(room, OTHER_DOUBLING, JUMP), code + JUMP);
    wrap("tally_add_twice", room);
}

int main(int argc, char **argv)
{
    const char *writer = getenv("WRITER") ?: "store";

    overwrite = !strcmp(writer, "proc") ? by_proc :
                !strcmp(writer, "mapping") ? by_mapping : by_store;
    RUN(full_call);
    RUN(exact_call);
    RUN(leaf_call);
    RUN(plt_entry);
    RUN(trampolines);
    RUN(breakpoints);
    RUN(heap_function);
    if (argc > 1) {
        RUN(past_the_prologue);
    }
    return 0;
}
