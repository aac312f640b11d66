/*
 * Assembling an image, from an older one and new blocks
 *
 * Old code keeps its offsets, and so the links that it already has.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include "tcg/image/builder.h"

/* Room for the largest image.  Only the pages in use cost memory. */
struct TbcBuilder {
    union {
        TbcHeader header;
        uint8_t file[TBC_MAX_FILE_SIZE];
    };
    size_t block_count, link_count;
    uint8_t pages[TBC_MAX_GUEST_SIZE / TBC_GUEST_PAGE / 8];
    TbcBlock blocks[TBC_MAX_BLOCKS];
    TbcLink links[TBC_MAX_LINKS];
};

G_STATIC_ASSERT(TBC_MAX_CODE_SIZE + TBC_MAX_LINKS * sizeof(TbcLink) +
                TBC_MAX_BLOCKS * (sizeof(TbcBlock) + 2 * sizeof(uint32_t)) +
                (1 << 20) < TBC_MAX_FILE_SIZE);

static size_t align_up(size_t size)
{
    return (size + TBC_SECTION_ALIGN - 1) & -TBC_SECTION_ALIGN;
}

static size_t copy_section(void *to, const TbcImage *from, TbcSectionId id)
{
    memcpy(to, tbc_section(from, id), from->sections[id].size);
    return from->sections[id].size;
}

TbcBuilder *tbc_builder_new(const TbcHeader *identity, const TbcImage *old)
{
    TbcBuilder *builder = mmap(NULL, sizeof(*builder), PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
                               -1, 0);
    TbcHeader *header;

    if (builder == MAP_FAILED) {
        return NULL;
    }
    madvise(builder->file, sizeof(builder->file), MADV_HUGEPAGE);
    header = &builder->header;
    *header = *identity;
    memcpy(header->magic, TBC_MAGIC, sizeof(header->magic));
    header->version = TBC_VERSION;
    header->sections[TBC_CODE] = (TbcSection) { TBC_CODE_START, 0 };
    if (old) {
        header->sections[TBC_CODE].size =
            copy_section(builder->file + TBC_CODE_START, old, TBC_CODE);
        builder->block_count =
            copy_section(builder->blocks, old, TBC_BLOCKS) / sizeof(TbcBlock);
        builder->link_count =
            copy_section(builder->links, old, TBC_LINKS) / sizeof(TbcLink);
        copy_section(builder->pages, old, TBC_PAGES);
    }
    return builder;
}

void tbc_builder_free(TbcBuilder *builder)
{
    munmap(builder, sizeof(*builder));
}

static void mark_pages(TbcBuilder *builder, uint32_t guest, uint32_t size)
{
    g_assert(size > 0 && (uint64_t)guest + size <= builder->header.guest_size);
    for (uint32_t page = guest / TBC_GUEST_PAGE;
         page <= (guest + size - 1) / TBC_GUEST_PAGE; page++) {
        builder->pages[page / 8] |= 1 << page % 8;
    }
}

bool tbc_builder_add(TbcBuilder *builder, const TbcBlock *block,
                     const void *code, size_t size,
                     const TbcLink *links, size_t link_count)
{
    TbcSection *section = &builder->header.sections[TBC_CODE];
    size_t used = align_up(section->size);
    uint32_t host = TBC_CODE_START + used;

    if (size > TBC_MAX_CODE_SIZE - used ||
        builder->block_count == TBC_MAX_BLOCKS ||
        link_count > TBC_MAX_LINKS - builder->link_count) {
        return false;
    }
    memcpy(builder->file + host, code, size);
    section->size = used + size;
    builder->blocks[builder->block_count] = *block;
    builder->blocks[builder->block_count++].host = host;
    mark_pages(builder, block->guest, block->guest_size);
    for (size_t i = 0; i < link_count; i++) {
        builder->links[builder->link_count++] =
            (TbcLink) { host + links[i].jump, links[i].target };
    }
    return true;
}

/* Returns the zeroed room for the section after the previous one. */
static void *add_section(TbcBuilder *builder, TbcSectionId id, size_t size)
{
    TbcSection *section = &builder->header.sections[id];

    section->offset = align_up(section[-1].offset + section[-1].size);
    section->size = size;
    builder->header.file_size = section->offset + size;
    return builder->file + section->offset;
}

static void add_table(TbcBuilder *builder, TbcSectionId id, const void *table,
                      size_t size)
{
    memcpy(add_section(builder, id, size), table, size);
}

static void add_slots(TbcBuilder *builder)
{
    uint32_t count = 2 * builder->block_count + 1;
    uint32_t *slots = add_section(builder, TBC_SLOTS, count * sizeof(*slots));

    for (uint32_t i = 0; i < builder->block_count; i++) {
        uint32_t slot = tbc_first_slot(builder->blocks[i].guest, count);

        while (slots[slot]) {
            slot = (slot + 1) % count;
        }
        slots[slot] = i + 1;
    }
}

/* Patches the jumps whose targets have arrived, and keeps the others. */
static void resolve_links(TbcBuilder *builder, TbcPatchFn *patch)
{
    size_t kept = 0;

    for (size_t i = 0; i < builder->link_count; i++) {
        TbcLink link = builder->links[i];
        const TbcBlock *block = tbc_image_find(&builder->header, link.target);

        if (block) {
            patch(builder->file + link.jump, builder->file + block->host);
        } else {
            builder->links[kept++] = link;
        }
    }
    builder->link_count = kept;
}

const TbcImage *tbc_builder_finish(TbcBuilder *builder, const uint8_t *guest,
                                   TbcPatchFn *patch)
{
    TbcHeader *header = &builder->header;

    add_table(builder, TBC_BLOCKS, builder->blocks,
              builder->block_count * sizeof(TbcBlock));
    add_slots(builder);
    resolve_links(builder, patch);
    add_table(builder, TBC_LINKS, builder->links,
              builder->link_count * sizeof(TbcLink));
    add_table(builder, TBC_PAGES, builder->pages,
              tbc_page_bitmap_size(header->guest_size));
    header->written = time(NULL);
    header->guest_digest = tbc_image_digest_guest(header, guest);
    header->checksum = tbc_image_checksum(header);
    return header;
}
