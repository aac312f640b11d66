/*
 * Builds images, reads them back, and feeds the parser damaged ones.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>
#include "tcg/image/builder.h"
#include "tcg/image/placement.h"

#define CODE_SIZE   40
#define JUMP_AT     8
#define STRIDE      100

static uint8_t guest[16 * TBC_GUEST_PAGE];
static const TbcHeader identity = { .guest_size = sizeof(guest) };

static void patch(void *jump, const void *target)
{
    int32_t distance = (const char *)target - (char *)jump;

    memcpy(jump, &distance, sizeof(distance));
}

/* Block n jumps to block n + 1. */
static TbcImage *build(const TbcImage *old, int first, int end)
{
    g_autoptr(TbcBuilder) builder = tbc_builder_new(&identity, old);
    const TbcImage *image;

    for (int n = first; n < end; n++) {
        TbcBlock block = { n * STRIDE, 0, CODE_SIZE, STRIDE, 1 };
        TbcLink link = { JUMP_AT, (n + 1) * STRIDE };
        uint8_t code[CODE_SIZE] = { n };

        g_assert_true(tbc_builder_add(builder, &block, code, CODE_SIZE,
                                      &link, 1));
    }
    image = tbc_builder_finish(builder, guest, patch);
    return memcpy(g_malloc(image->file_size), image, image->file_size);
}

static void test_growth_links_old_code_to_new(void)
{
    g_autofree TbcImage *old = build(NULL, 0, 100);
    g_autofree TbcImage *image = build(old, 100, 200);
    const uint8_t *bytes = (const uint8_t *)image;

    g_assert_nonnull(tbc_image_parse(image, image->file_size, NULL));
    g_assert_true(tbc_image_check_tables(image, NULL));
    for (int n = 0; n < 200; n++) {
        const TbcBlock *block = tbc_image_find(image, n * STRIDE);
        int32_t distance;

        g_assert_cmpint(bytes[block->host], ==, n);
        g_assert_true(tbc_image_find_host(image, block->host + 39) == block);
        g_assert_null(tbc_image_find(image, n * STRIDE + 1));
        memcpy(&distance, bytes + block->host + JUMP_AT, sizeof(distance));
        g_assert_cmpint(distance, ==,
                        n < 199 ? block[1].host - block->host - JUMP_AT : 0);
    }
    g_assert_cmpint(image->sections[TBC_LINKS].size, ==, sizeof(TbcLink));
}

static void test_only_used_pages_count(void)
{
    /* The last block straddles the first two pages. */
    g_autofree TbcImage *image = build(NULL, 0, 41);

    guest[2 * TBC_GUEST_PAGE]++;
    g_assert_true(tbc_image_was_made_from(image, guest));
    guest[2 * TBC_GUEST_PAGE - 1]++;
    g_assert_false(tbc_image_was_made_from(image, guest));
}

static void test_every_flip_and_cut_is_refused(void)
{
    g_autofree TbcImage *image = build(NULL, 0, 5);
    size_t size = image->file_size;
    uint8_t *bytes = (uint8_t *)image;

    for (size_t bit = 0; bit < size * 8; bit++) {
        bytes[bit / 8] ^= 1 << bit % 8;
        g_assert_null(tbc_image_parse(image, size, NULL));
        bytes[bit / 8] ^= 1 << bit % 8;
    }
    for (size_t cut = 1; cut < size; cut++) {
        g_autofree void *part = memcpy(g_malloc(cut), image, cut);

        g_assert_null(tbc_image_parse(part, cut, NULL));
    }
}

/* With the checksum put right, the sanitizers watch the other checks. */
static void test_forged_tables_stay_in_bounds(void)
{
    g_autofree TbcImage *good = build(NULL, 0, 5);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    size_t size = good->file_size;
    int accepted = 0, refused = 0;

    for (int round = 0; round < 20000; round++) {
        g_autofree TbcImage *image = memcpy(g_malloc(size), good, size);

        for (int i = 0; i < 3; i++) {
            ((uint8_t *)image)[g_rand_int_range(random, 0, size)] =
                g_rand_int(random);
        }
        image->file_size = size;
        image->checksum = tbc_image_checksum(image);
        if (!tbc_image_parse(image, size, NULL)) {
            continue;
        }
        for (uint32_t offset = 0; offset < size; offset += STRIDE) {
            tbc_image_find(image, offset);
            tbc_image_find_host(image, offset);
        }
        *(tbc_image_check_tables(image, NULL) ? &accepted : &refused) += 1;
    }
    g_assert_cmpint(accepted, >, 0);
    g_assert_cmpint(refused, >, 0);
}

static void test_addresses_suit_any_host(void)
{
    const int widths[] = { 39, 42, 47 };
    const uint64_t size = 100 << 20;

    for (int i = 0; i < 3000; i++) {
        int bits = widths[i % 3];
        uint64_t address = tbc_preferred_address((TbcDigest) { i },
                                                 (TbcDigest) { 1 }, 0, size,
                                                 bits);

        g_assert_cmpuint(address % 65536, ==, 0);
        g_assert_cmpuint((address + size) >> bits, ==, 0);
        g_assert_true(tbc_is_preferred_address(address, bits));
        g_assert_true(tbc_is_preferred_address(address + size - 1, bits));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/growth", test_growth_links_old_code_to_new);
    g_test_add_func("/pages", test_only_used_pages_count);
    g_test_add_func("/damage", test_every_flip_and_cut_is_refused);
    g_test_add_func("/forgery", test_forged_tables_stay_in_bounds);
    g_test_add_func("/addresses", test_addresses_suit_any_host);
    return g_test_run();
}
