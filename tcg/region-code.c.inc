/*
 * What tcg_gen_code() does around a block, for a region. Part of tcg/tcg.c.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

void tcg_region_code_begin(TranslationBlock *tb)
{
    TCGContext *s = tcg_ctx;

    for (int i = 0; i < 2; i++) {
        tb->jmp_reset_offset[i] = TB_JMP_OFFSET_INVALID;
        tb->jmp_insn_offset[i] = TB_JMP_OFFSET_INVALID;
    }
    s->code_ptr = s->code_buf = tcg_splitwx_to_rw(tb->tc.ptr);
    s->data_gen_ptr = NULL;
    s->pool_labels = NULL;
    sse_start_code(s);
    block_is_portable = true;
    g_array_set_size(block_exits, 0);
}

int tcg_region_code_finish(void)
{
    TCGContext *s = tcg_ctx;
    int error = sse_finish_code(s) ?: tcg_out_pool_finalize(s);

    sse_start_code(s);
    s->pool_labels = NULL;
    return error;
}

int tcg_region_code_end(void)
{
    TCGContext *s = tcg_ctx;
    int error = tcg_region_code_finish();

    if (error) {
        return error;
    }
    flush_idcache_range((uintptr_t)tcg_splitwx_to_rx(s->code_buf),
                        (uintptr_t)s->code_buf, tcg_current_code_size(s));
    return tcg_current_code_size(s);
}
