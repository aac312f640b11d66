/* Written by scripts/import-libs. Annotate it from the LID that includes it. */
si32 opus_decoder_dred_decode(void *st, const void *dred, si32 dred_offset, si16 *pcm, si32 frame_size);
si32 opus_decoder_dred_decode_float(void *st, const void *dred, si32 dred_offset, f32 *pcm, si32 frame_size);
void *opus_dred_alloc(si32 *error);
void *opus_dred_decoder_create(si32 *error);
[review("it is variadic, and has no va_list twin")] si32 opus_dred_decoder_ctl(void *dred_dec, si32 request, ...);
void opus_dred_decoder_destroy(void *dec);
si32 opus_dred_decoder_get_size();
si32 opus_dred_decoder_init(void *dec);
void opus_dred_free(void *dec);
si32 opus_dred_get_size();
si32 opus_dred_parse(void *dred_dec, void *dred, const ui8 *data, si32 len, si32 max_dred_samples, si32 sampling_rate, si32 *dred_end, si32 defer_processing);
si32 opus_dred_process(void *dred_dec, const void *src, void *dst);
si32 opus_packet_has_lbrr(const ui8 *packet, si32 len);
