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

enum { PAGE = 4096, JUMP = 5, RWX = PROT_READ | PROT_WRITE | PROT_EXEC };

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
    uint8_t *room;

    do {
        code = page_of(code) - (1 << 20);
        room = mmap(code, PAGE, RWX,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    } while (room != code);
    return room;
}

static uint8_t *put(uint8_t *at, const void *bytes, size_t size)
{
    return mempcpy(at, bytes, size);
}

static uint8_t *put_relative(uint8_t *at, const char *opcode, uint8_t *target)
{
    at = put(at, opcode, strlen(opcode));
    return put(at, &(int32_t) { target - at - 4 }, 4);
}

static uint8_t *put_far_jump(uint8_t *at, void *target)
{
    return put(put(at, "\xff\x25\0\0\0\0", 6), &target, 8);
}

/* The address in the instruction that ends at @end. */
static uint8_t *operand(uint8_t *end)
{
    return end + *(int32_t *)(end - 4);
}

static uint8_t saved[JUMP];

static void hook(uint8_t *code, void *replacement)
{
    uint8_t *relay = room_near(code), jump[JUMP] = { 0xe9 };

    put_far_jump(relay, replacement);
    put(jump + 1, &(int32_t) { relay - code - JUMP }, 4);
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
    uint8_t *entry;

    asm("lea tally_add_twice@plt(%%rip), %0" : "=r"(entry));
    SHOW(tally_add_twice(1));
    hook(entry, fake);
    SHOW(tally_add_twice(1));
    unhook(entry);
    SHOW(tally_add_twice(1));
}

static long (*original)(long);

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

static void trampolines(void)
{
    uint8_t *code = code_of("tally_add"), *room = room_near(code), *at;

    put_relative(put(room, code, 5), "\xe9", code + 5);
    wrap("tally_add", room);

    /* Nothing recognises this jump, but it leads to the end of a prologue. */
    room = room_near(code);
    put(put_relative(put(room, code, 12), "\x4c\x8d\x1d", code + 12),
        "\x41\xff\xe3", 3);
    wrap("tally_add", room);

    code = code_of("tally_add_twice");
    room = room_near(code);
    at = put_relative(put(room, code, 3), "\x0f\x84", code + 5 + code[4]);
    put_far_jump(put_relative(at, "\x48\x8b\x05", operand(code + 12)),
                 code + 12);
    wrap("tally_add_twice", room);

    room = room_near(code);
    at = put_far_jump(put(put(room, code, 3), "\x75\x0e", 2),
                      code + 5 + code[4]);
    put_far_jump(at, code + 5);
    wrap("tally_add_twice", room);

    code = code_of("tally_add_one");
    room = room_near(code);
    put_far_jump(put(room, code, 5), operand(code + 10));
    wrap("tally_add_one", room);

    code = code_of("tally_total");
    room = room_near(code);
    put(put_relative(room, "\x48\x8b\x05", operand(code + 7)), "\xc3", 1);
    wrap("tally_total", room);
}

static uint8_t *breakpoint, displaced;
static int hits;

static void set_breakpoint(uint8_t *code)
{
    breakpoint = code;
    displaced = *code;
    overwrite(code, "\xcc", 1);
}

/* Steps over the instruction, as a debugger does, and breaks there again. */
static void step_over(int number, siginfo_t *info, void *context)
{
    enum { TRAP_FLAG = 0x100 };
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;

    if (registers[REG_EFL] & TRAP_FLAG) {
        set_breakpoint(breakpoint);
    } else {
        CHECK(--registers[REG_RIP] == (greg_t)breakpoint);
        overwrite(breakpoint, &displaced, 1);
        hits++;
    }
    registers[REG_EFL] ^= TRAP_FLAG;
}

static void breakpoints(void)
{
    static const int offsets[] = { 0, 4, 12 };

    handle(SIGTRAP, step_over, 0);
    for (int i = 0; i < COUNT(offsets); i++) {
        tally_add(1);
        set_breakpoint(code_of("tally_add") + offsets[i]);
        SHOW(tally_add(10));
        SHOW(tally_add(100));
        overwrite(breakpoint, &displaced, 1);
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
    uint8_t *code = code_of("free"), *room = room_near(code), *at;
    void *_Atomic blocks[] = { tally_allocate(), malloc(1) };

    /* test %rdi, %rdi; je, perhaps after endbr64 */
    at = memmem(code, 9, "\x48\x85\xff\x0f\x84", 5);
    CHECK(at);
    put_far_jump(put_relative(put(room, code, at + 3 - code), "\x0f\x84",
                              operand(at + 9)), at + 9);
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

    put_far_jump(put(room, "\x48\xd1\xe7\x90\x90", 5), code + 5);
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
