/*
 * A journal: the blocks that this process translated, for one image
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TCG_IMAGE_JOURNAL_H
#define TCG_IMAGE_JOURNAL_H

#include "tcg/image/builder.h"

typedef struct TbcJournal TbcJournal;

TbcJournal *tbc_journal_new(uint32_t guest_size);
void tbc_journal_free(TbcJournal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TbcJournal, tbc_journal_free)

/*
 * Call before translating at @offset in the segment at @guest.  The file
 * behind it can be overwritten at any time, and code must never be filed under
 * other content than it was made from.
 */
void tbc_journal_watch(TbcJournal *journal, const uint8_t *guest,
                       uint32_t offset);

/* Whether every watched page is as it was. */
bool tbc_journal_matches(const TbcJournal *journal, const uint8_t *guest);

/* As tbc_builder_add().  Ignores repeats, and blocks on unwatched pages. */
void tbc_journal_add(TbcJournal *journal, const TbcBlock *block,
                     const void *code, size_t size,
                     const TbcLink *links, size_t link_count);

/* These skip the blocks that @image has.  It may be NULL. */
size_t tbc_journal_size(const TbcJournal *journal, const TbcImage *image);
void tbc_journal_replay(const TbcJournal *journal, const TbcImage *image,
                        TbcBuilder *builder);

#endif
