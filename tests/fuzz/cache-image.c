/*
 * A cache image that parses can be searched, whatever its tables hold
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "tcg/image/image.h"
#include "tests/fuzz/fuzz.h"

#define GUEST_PAGES 16

static void use_image(TbcHeader *file, size_t size)
{
    static const uint8_t guest[GUEST_PAGES * TBC_GUEST_PAGE];
    const TbcImage *image;
    const TbcBlock *blocks;

    /* Otherwise nearly every input would stop at these. */
    if (size >= sizeof(*file)) {
        memcpy(file->magic, TBC_MAGIC, sizeof(file->magic));
        file->version = TBC_VERSION;
        file->file_size = size;
        file->checksum = tbc_image_checksum(file);
    }
    image = tbc_image_parse(file, size, NULL);
    if (!image) {
        return;
    }
    touch_string(image->object);
    tbc_image_check_tables(image, NULL);
    if (image->guest_size <= sizeof(guest)) {
        tbc_image_digest_guest(image, guest);
    }
    blocks = tbc_section(image, TBC_BLOCKS);
    for (uint32_t i = 0; i < tbc_block_count(image); i++) {
        const TbcBlock *found[] = {
            tbc_image_find(image, blocks[i].guest),
            tbc_image_find_host(image, blocks[i].host),
        };

        for (int j = 0; j < G_N_ELEMENTS(found); j++) {
            touch(found[j], found[j] ? sizeof(TbcBlock) : 0);
        }
    }
}

/* Gives @data a sound header, with the section sizes in its first bytes. */
static void use_as_tables(const uint8_t *data, size_t size)
{
    TbcHeader header = { .guest_size = GUEST_PAGES * TBC_GUEST_PAGE };
    g_autofree TbcHeader *file = NULL;
    size_t end = sizeof(header);

    for (int i = 0; i < TBC_SECTIONS; i++) {
        header.sections[i].offset =
            (end + TBC_SECTION_ALIGN - 1) & -TBC_SECTION_ALIGN;
        header.sections[i].size =
            i == TBC_PAGES ? tbc_page_bitmap_size(header.guest_size) : data[i];
        end = header.sections[i].offset + header.sections[i].size;
    }
    file = g_malloc0(end);
    *file = header;
    memcpy(file + 1, data + TBC_SECTIONS,
           MIN(size - TBC_SECTIONS, end - sizeof(header)));
    use_image(file, end);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree TbcHeader *file = g_memdup2(data, size);

    use_image(file, size);
    if (size >= TBC_SECTIONS) {
        use_as_tables(data, size);
    }
    return 0;
}
