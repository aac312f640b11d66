/*
 * A journal: the blocks that this process translated, for one image
 *
 * Blocks are copied as they are made, because the originals get linked,
 * invalidated and flushed.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "tcg/image/journal.h"

/* Followed by its links, then its code, padded to this alignment. */
typedef struct Record {
    TbcBlock block;
    uint32_t size;
    uint32_t link_count;
} Record;

typedef struct Page {
    TbcDigest digest;
    uint8_t has_block[TBC_GUEST_PAGE / 8];
} Page;

struct TbcJournal {
    GByteArray *records;
    uint32_t page_count;
    Page *pages[];          /* NULL until watched */
};

TbcJournal *tbc_journal_new(uint32_t guest_size)
{
    uint32_t page_count = guest_size / TBC_GUEST_PAGE;
    TbcJournal *journal = g_malloc0(sizeof(*journal) +
                                    page_count * sizeof(Page *));

    journal->records = g_byte_array_new();
    journal->page_count = page_count;
    return journal;
}

void tbc_journal_free(TbcJournal *journal)
{
    for (uint32_t i = 0; i < journal->page_count; i++) {
        g_free(journal->pages[i]);
    }
    g_byte_array_unref(journal->records);
    g_free(journal);
}

static TbcDigest digest_page(const uint8_t *guest, uint32_t index)
{
    TbcDigest digest = { 0 };

    tbc_digest_add(&digest, guest + index * TBC_GUEST_PAGE, TBC_GUEST_PAGE);
    return digest;
}

void tbc_journal_watch(TbcJournal *journal, const uint8_t *guest,
                       uint32_t offset)
{
    uint32_t first = offset / TBC_GUEST_PAGE;

    /* The last instruction may reach into the next page. */
    for (uint32_t i = first; i <= first + 1 && i < journal->page_count; i++) {
        if (!journal->pages[i]) {
            journal->pages[i] = g_new0(Page, 1);
            journal->pages[i]->digest = digest_page(guest, i);
        }
    }
}

bool tbc_journal_matches(const TbcJournal *journal, const uint8_t *guest)
{
    for (uint32_t i = 0; i < journal->page_count; i++) {
        if (journal->pages[i] && !tbc_digest_equal(journal->pages[i]->digest,
                                                   digest_page(guest, i))) {
            return false;
        }
    }
    return true;
}

static Page *page_at(TbcJournal *journal, uint32_t offset)
{
    uint32_t index = offset / TBC_GUEST_PAGE;

    return index < journal->page_count ? journal->pages[index] : NULL;
}

static size_t record_size(const Record *record)
{
    return (sizeof(*record) + record->link_count * sizeof(TbcLink) +
            record->size + __alignof__(*record) - 1) & -__alignof__(*record);
}

void tbc_journal_add(TbcJournal *journal, const TbcBlock *block,
                     const void *code, size_t size,
                     const TbcLink *links, size_t link_count)
{
    Record record = { *block, size, link_count };
    GByteArray *records = journal->records;
    size_t end = records->len + record_size(&record);
    Page *page = page_at(journal, block->guest);
    uint32_t bit = block->guest % TBC_GUEST_PAGE;

    if (!page || !page_at(journal, block->guest + block->guest_size - 1) ||
        page->has_block[bit / 8] >> bit % 8 & 1 || end > TBC_MAX_CODE_SIZE) {
        return;
    }
    page->has_block[bit / 8] |= 1 << bit % 8;
    g_byte_array_append(records, (uint8_t *)&record, sizeof(record));
    g_byte_array_append(records, (uint8_t *)links, link_count * sizeof(*links));
    g_byte_array_append(records, code, size);
    g_byte_array_set_size(records, end);
}

static const Record *next_missing(const TbcJournal *journal,
                                  const TbcImage *image, size_t *cursor)
{
    while (*cursor < journal->records->len) {
        const Record *record = (Record *)(journal->records->data + *cursor);

        *cursor += record_size(record);
        if (!image || !tbc_image_find(image, record->block.guest)) {
            return record;
        }
    }
    return NULL;
}

size_t tbc_journal_size(const TbcJournal *journal, const TbcImage *image)
{
    const Record *record;
    size_t cursor = 0, size = 0;

    if (!image) {
        return journal->records->len;
    }
    while ((record = next_missing(journal, image, &cursor))) {
        size += record_size(record);
    }
    return size;
}

void tbc_journal_replay(const TbcJournal *journal, const TbcImage *image,
                        TbcBuilder *builder)
{
    const Record *record;
    size_t cursor = 0;

    while ((record = next_missing(journal, image, &cursor))) {
        const TbcLink *links = (const TbcLink *)(record + 1);

        tbc_builder_add(builder, &record->block, links + record->link_count,
                        record->size, links, record->link_count);
    }
}
