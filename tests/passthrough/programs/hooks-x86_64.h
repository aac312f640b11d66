/*
 * The x86-64 code that hooks.c writes
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#define JUMP 5
#define TRAP "\xcc"
#define OTHER_DOUBLING "\x48\xd1\xe7\x90\x90"

static const int in_prologue[] = { 0, 4, 12 };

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

static void make_jump(uint8_t *jump, long distance)
{
    put(put(jump, "\xe9", 1), &(int32_t) { distance - JUMP }, 4);
}

static uint8_t *plt_entry_of_add_twice(void)
{
    uint8_t *entry;

    asm("lea tally_add_twice@plt(%%rip), %0" : "=r"(entry));
    return entry;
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

static void move_start_of_free(uint8_t *room, uint8_t *code)
{
    /* test %rdi, %rdi; je, perhaps after endbr64 */
    uint8_t *at = memmem(code, 9, "\x48\x85\xff\x0f\x84", 5);

    CHECK(at);
    put_far_jump(put_relative(put(room, code, at + 3 - code), "\x0f\x84",
                              operand(at + 9)), at + 9);
}
