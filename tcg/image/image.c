/*
 * Reading an image
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>
#include "tcg/image/image.h"

static bool sections_are_sound(const TbcHeader *header)
{
    const TbcSection *sections = header->sections;
    uint64_t end = TBC_CODE_START;

    for (int i = 0; i < TBC_SECTIONS; i++) {
        if (sections[i].offset < end ||
            sections[i].offset % TBC_SECTION_ALIGN) {
            return false;
        }
        end = (uint64_t)sections[i].offset + sections[i].size;
    }
    return end == header->file_size &&
           sections[TBC_CODE].offset == TBC_CODE_START &&
           sections[TBC_CODE].size <= TBC_MAX_CODE_SIZE &&
           tbc_block_count(header) <= TBC_MAX_BLOCKS &&
           sections[TBC_LINKS].size <= TBC_MAX_LINKS * sizeof(TbcLink) &&
           sections[TBC_BLOCKS].size % sizeof(TbcBlock) == 0 &&
           sections[TBC_LINKS].size % sizeof(TbcLink) == 0 &&
           sections[TBC_SLOTS].size / sizeof(uint32_t) >
               tbc_block_count(header) &&
           sections[TBC_PAGES].size == tbc_page_bitmap_size(header->guest_size);
}

bool tbc_header_check(const TbcHeader *header, size_t size, TbcError *error)
{
    if (size == 0) {
        return tbc_fail(error, "the file is empty");
    }
    if (memcmp(header, TBC_MAGIC, MIN(size, sizeof(header->magic)))) {
        return tbc_fail(error, "the file is not an image");
    }
    if (size < sizeof(*header)) {
        return tbc_fail(error, "the file is truncated");
    }
    if (header->version != TBC_VERSION) {
        return tbc_fail(error, "the file has another version of the format");
    }
    if (size < header->file_size) {
        return tbc_fail(error, "the file is truncated");
    }
    if (size > header->file_size || size > TBC_MAX_FILE_SIZE) {
        return tbc_fail(error, "the file is too long");
    }
    if (header->guest_size > TBC_MAX_GUEST_SIZE ||
        header->guest_size % TBC_GUEST_PAGE ||
        header->object[sizeof(header->object) - 1] ||
        !sections_are_sound(header)) {
        return tbc_fail(error, "the header is damaged");
    }
    return true;
}

TbcDigest tbc_image_checksum(const TbcImage *image)
{
    size_t start = offsetof(TbcHeader, version);
    TbcDigest digest = { 0 };

    tbc_digest_add(&digest, (const uint8_t *)image + start,
                   image->file_size - start);
    return digest;
}

const TbcImage *tbc_image_parse(const void *data, size_t size, TbcError *error)
{
    const TbcImage *image = data;

    if (!tbc_header_check(image, size, error)) {
        return NULL;
    }
    if (!tbc_digest_equal(image->checksum, tbc_image_checksum(image))) {
        tbc_fail(error, "the checksum is wrong");
        return NULL;
    }
    return image;
}

static uint32_t code_end(const TbcImage *image)
{
    return TBC_CODE_START + image->sections[TBC_CODE].size;
}

static bool is_code(const TbcImage *image, uint32_t host)
{
    return host >= TBC_CODE_START && host < code_end(image);
}

static bool has_page(const TbcImage *image, uint32_t guest)
{
    const uint8_t *bitmap = tbc_section(image, TBC_PAGES);
    uint32_t page = guest / TBC_GUEST_PAGE;

    return guest < image->guest_size && bitmap[page / 8] >> page % 8 & 1;
}

bool tbc_image_check_tables(const TbcImage *image, TbcError *error)
{
    const TbcBlock *blocks = tbc_section(image, TBC_BLOCKS);
    const TbcLink *links = tbc_section(image, TBC_LINKS);

    for (uint32_t i = 0; i < tbc_block_count(image); i++) {
        const TbcBlock *block = &blocks[i];

        if (!is_code(image, block->host) ||
            (i > 0 && block->host <= block[-1].host) ||
            block->code_size > code_end(image) - block->host ||
            !has_page(image, block->guest) ||
            tbc_image_find(image, block->guest) != block) {
            return tbc_fail(error, "the table of blocks is damaged");
        }
    }
    for (size_t i = 0; i < image->sections[TBC_LINKS].size / sizeof(*links);
         i++) {
        if (!is_code(image, links[i].jump) ||
            links[i].target >= image->guest_size) {
            return tbc_fail(error, "the table of links is damaged");
        }
    }
    return true;
}

TbcDigest tbc_image_digest_guest(const TbcImage *image, const uint8_t *guest)
{
    TbcDigest digest = { 0 };

    for (uint32_t start = 0, end; start < image->guest_size;
         start = end + TBC_GUEST_PAGE) {
        for (end = start; has_page(image, end); end += TBC_GUEST_PAGE) {
            continue;
        }
        if (end > start) {
            tbc_digest_add(&digest, guest + start, end - start);
        }
    }
    return digest;
}

const TbcBlock *tbc_image_find(const TbcImage *image, uint32_t guest)
{
    const TbcBlock *blocks = tbc_section(image, TBC_BLOCKS);
    const uint32_t *slots = tbc_section(image, TBC_SLOTS);
    uint32_t count = image->sections[TBC_SLOTS].size / sizeof(*slots);
    uint32_t slot = tbc_first_slot(guest, count);

    for (uint32_t probes = 0; probes < count; probes++) {
        uint32_t index = slots[slot] - 1;

        if (index >= tbc_block_count(image)) {
            break;
        }
        if (blocks[index].guest == guest) {
            return &blocks[index];
        }
        slot = slot + 1 < count ? slot + 1 : 0;
    }
    return NULL;
}

const TbcBlock *tbc_image_find_host(const TbcImage *image, uint32_t host)
{
    const TbcBlock *blocks = tbc_section(image, TBC_BLOCKS);
    uint32_t low = 0, high = tbc_block_count(image);

    while (low < high) {
        uint32_t middle = (low + high) / 2;

        if (blocks[middle].host <= host) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low > 0 && is_code(image, host) ? &blocks[low - 1] : NULL;
}
