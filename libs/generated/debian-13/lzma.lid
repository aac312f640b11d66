/* Written by scripts/import-libs. Annotate it from the LID that includes it. */
uword lzma_bcj_arm64_decode(ui32 start_offset, ui8 *buf, uword size);
uword lzma_bcj_arm64_encode(ui32 start_offset, ui8 *buf, uword size);
uword lzma_bcj_riscv_decode(ui32 start_offset, ui8 *buf, uword size);
uword lzma_bcj_riscv_encode(ui32 start_offset, ui8 *buf, uword size);
uword lzma_bcj_x86_decode(ui32 start_offset, ui8 *buf, uword size);
uword lzma_bcj_x86_encode(ui32 start_offset, ui8 *buf, uword size);
uword lzma_mt_block_size(const void *filters);
