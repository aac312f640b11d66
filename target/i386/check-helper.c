/*
 * The helper for blocks that check their bytes.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/exec-all.h"
#include "exec/page-protection.h"
#include "exec/translation-block.h"
#include "tcg/tcg.h"
#include "tcg/busy-pages.h"

#define HELPER_H "target/i386/check-helper.h"
#include "exec/helper-proto.h.inc"
#undef HELPER_H

void helper_check_failed(void)
{
    TranslationBlock *tb = tcg_tb_lookup(GETPC());

    WITH_MMAP_LOCK_GUARD() {
        tb_phys_invalidate(tb, -1);
        busy_page_block_left(tb->pc);
    }
}
