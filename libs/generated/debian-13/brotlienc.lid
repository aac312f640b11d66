/* Written by scripts/import-libs. Annotate it from the LID that includes it. */
si32 BrotliEncoderAttachPreparedDictionary(void *state, const void *dictionary);
void BrotliEncoderDestroyPreparedDictionary(void *dictionary);
void *BrotliEncoderPrepareDictionary(ui32 type, uword data_size, const ui8 *data, si32 quality, void *(*alloc_func)(void *, uword), void (*free_func)(void *, void *), void *opaque);
