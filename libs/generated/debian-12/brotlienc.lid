/* Written by scripts/import-libs. Annotate it from the LID that includes it. */
si32 BrotliEncoderCompress(si32 quality, si32 lgwin, ui32 mode, uword input_size, const ui8 *input_buffer, uword *encoded_size, ui8 *encoded_buffer);
si32 BrotliEncoderCompressStream(void *state, ui32 op, uword *available_in, const ui8 **next_in, uword *available_out, ui8 **next_out, uword *total_out);
void *BrotliEncoderCreateInstance(void *(*alloc_func)(void *, uword), void (*free_func)(void *, void *), void *opaque);
void BrotliEncoderDestroyInstance(void *state);
si32 BrotliEncoderHasMoreOutput(void *state);
si32 BrotliEncoderIsFinished(void *state);
uword BrotliEncoderMaxCompressedSize(uword input_size);
si32 BrotliEncoderSetParameter(void *state, ui32 param, ui32 value);
const ui8 *BrotliEncoderTakeOutput(void *state, uword *size);
ui32 BrotliEncoderVersion();
