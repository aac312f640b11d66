/*
 * The AArch64 code that hooks.c writes
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#define JUMP 4
#define TRAP "\0\0\x20\xd4"
#define OTHER_DOUBLING "\0\xf8\x7f\xd3"

#define WORDS(at, ...) \
    put(at, (uint32_t[]) { __VA_ARGS__ }, sizeof((uint32_t[]) { __VA_ARGS__ }))

static const int in_prologue[] = { 0, 4, 20 };

static uint32_t word_at(uint8_t *code)
{
    return *(uint32_t *)code;
}

/* The target of B or BL, with a @width of 26, or of CBZ, with 19. */
static uint8_t *target_of(uint8_t *code, int width)
{
    int32_t top = word_at(code) << (width == 26 ? 6 : 8);

    return code + 4 * (top >> (32 - width));
}

static uint8_t *page_in_adrp(uint8_t *code)
{
    long pages = (target_of(code, 19) - code) + (word_at(code) >> 29 & 3);

    return page_of(code) + pages * PAGE;
}

static uint8_t *put_adrp(uint8_t *at, int reg, uint8_t *page)
{
    long pages = (page_of(page) - page_of(at)) / PAGE;

    return WORDS(at, 0x90000000 | (pages & 3) << 29 |
                     (pages >> 2 & 0x7ffff) << 5 | reg);
}

/* ldr x17, .+8; br x17 */
static uint8_t *put_far_jump(uint8_t *at, void *target)
{
    return put(WORDS(at, 0x58000051, 0xd61f0220), &target, 8);
}

static void make_jump(uint8_t *jump, long distance)
{
    WORDS(jump, 0x14000000 | (distance >> 2 & 0x3ffffff));
}

extern uint8_t jump_to_add_twice[] __attribute__((visibility("hidden")));
asm(".text; .p2align 2; jump_to_add_twice: b tally_add_twice");

static uint8_t *plt_entry_of_add_twice(void)
{
    return target_of(jump_to_add_twice, 26);
}

static void trampolines(void)
{
    uint8_t *code = code_of("tally_add"), *room = room_near(code), *at;

    make_jump(put(room, code, 8), code - room);
    wrap("tally_add", room);

    /* Nothing recognises this jump, but it leads to the end of a prologue. */
    room = room_near(code);
    put_far_jump(WORDS(put(room, code, 20), 0xaa1f03e9), code + 20);
    wrap("tally_add", room);

    /* The opposite branch around a jump, and adrp for its new place. */
    code = code_of("tally_add_twice");
    room = room_near(code);
    at = put_far_jump(WORDS(put(room, code, 4), 0xb50000a0),
                      target_of(code + 4, 19));
    put_far_jump(put_adrp(at, 1, page_in_adrp(code + 8)), code + 12);
    wrap("tally_add_twice", room);

    /* A branch to a jump that is otherwise passed, and a number for adrp. */
    room = room_near(code);
    at = put_far_jump(WORDS(put(room, code, 4), 0xb4000040, 0x14000005),
                      target_of(code + 4, 19));
    at = put(WORDS(at, 0x58000041, 0x14000003),
             &(uint8_t *) { page_in_adrp(code + 8) }, 8);
    put_far_jump(at, code + 12);
    wrap("tally_add_twice", room);

    /* adrp x16; add x16; br x16 */
    code = code_of("tally_add_one");
    room = room_near(code);
    at = target_of(code + 4, 26);
    WORDS(put_adrp(put(room, code, 4), 16, at),
          0x91000210 | (at - page_of(at)) << 10, 0xd61f0200);
    wrap("tally_add_one", room);

    code = code_of("tally_total");
    room = room_near(code);
    put(put_adrp(room, 1, page_in_adrp(code)), code + 4, 8);
    wrap("tally_total", room);
}

static void move_start_of_free(uint8_t *room, uint8_t *code)
{
    bool tests_for_null = (word_at(code) & 0xff00001f) == 0xb4000000;

    put_far_jump(tests_for_null ? put_far_jump(WORDS(room, 0xb50000a0),
                                               target_of(code, 19)) :
                 put(room, code, JUMP), code + JUMP);
}
