/* Written by scripts/import-libs. Annotate it from the LID that includes it. */
void *BrotliDecoderCreateInstance(void *(*alloc_func)(void *, uword), void (*free_func)(void *, void *), void *opaque);
ui32 BrotliDecoderDecompress(uword encoded_size, const ui8 *encoded_buffer, uword *decoded_size, ui8 *decoded_buffer);
ui32 BrotliDecoderDecompressStream(void *state, uword *available_in, const ui8 **next_in, uword *available_out, ui8 **next_out, uword *total_out);
void BrotliDecoderDestroyInstance(void *state);
const si8 *BrotliDecoderErrorString(si32 c);
si32 BrotliDecoderGetErrorCode(const void *state);
si32 BrotliDecoderHasMoreOutput(const void *state);
si32 BrotliDecoderIsFinished(const void *state);
si32 BrotliDecoderIsUsed(const void *state);
si32 BrotliDecoderSetParameter(void *state, ui32 param, ui32 value);
const ui8 *BrotliDecoderTakeOutput(void *state, uword *size);
ui32 BrotliDecoderVersion();
