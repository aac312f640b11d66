/* Written by scripts/import-libs. Annotate it from the LID that includes it. */
si32 BrotliDecoderAttachDictionary(void *state, ui32 type, uword data_size, const ui8 *data);
void BrotliDecoderSetMetadataCallbacks(void *state, void (*start_func)(void *, uword), void (*chunk_func)(void *, const ui8 *, uword), void *opaque);
