/* Written by scripts/import-libs. Annotate it from the LID that includes it. */
void ZSTD_CCtxParams_registerSequenceProducer(void *params, void *sequenceProducerState, uword (*sequenceProducer)(void *, void *, uword, const void *, uword, const void *, uword, si32, uword));
uword ZSTD_CCtx_setFParams(void *cctx, struct ZSTD_frameParameters fparams);
uword ZSTD_CCtx_setParams(void *cctx, struct ZSTD_parameters params);
uword ZSTD_compressSequencesAndLiterals(void *cctx, void *dst, uword dstCapacity, const void *inSeqs, uword nbSequences, const void *literals, uword litSize, uword litBufCapacity, uword decompressedSize);
