/*
 * Assembling an image, from an older one and new blocks
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TCG_IMAGE_BUILDER_H
#define TCG_IMAGE_BUILDER_H

#include "tcg/image/image.h"

typedef struct TbcBuilder TbcBuilder;

/* Points the jump instruction at @jump to the block at @target. */
typedef void TbcPatchFn(void *jump, const void *target);

/*
 * @identity gives the key, the guest address and size, and the object's name.
 * @old, if not NULL, has the same identity and has had its tables checked.
 * Returns NULL if there is no memory.
 */
TbcBuilder *tbc_builder_new(const TbcHeader *identity, const TbcImage *old);
void tbc_builder_free(TbcBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TbcBuilder, tbc_builder_free)

/*
 * Copies a block, whose code and unwind data are the @size bytes at @code.
 * @block->host is ignored, and @links count from @code.  Returns false if the
 * image is full.
 */
bool tbc_builder_add(TbcBuilder *builder, const TbcBlock *block,
                     const void *code, size_t size,
                     const TbcLink *links, size_t link_count);

/*
 * Links the blocks and adds the tables.  @guest is the segment's content.
 * The result lives as long as the builder.
 */
const TbcImage *tbc_builder_finish(TbcBuilder *builder, const uint8_t *guest,
                                   TbcPatchFn *patch);

#endif
