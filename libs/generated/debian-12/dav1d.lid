/* Written by scripts/import-libs. Annotate it from the LID that includes it. */
si32 dav1d_apply_grain(void *c, void *out, const void *in);
void dav1d_close(void **c_out);
ui8 *dav1d_data_create(void *data, uword sz);
void dav1d_data_props_unref(void *props);
void dav1d_data_unref(void *data);
si32 dav1d_data_wrap(void *data, const ui8 *buf, uword sz, void (*free_callback)(const ui8 *, void *), void *cookie);
si32 dav1d_data_wrap_user_data(void *data, const ui8 *user_data, void (*free_callback)(const ui8 *, void *), void *cookie);
void dav1d_default_settings(void *s);
void dav1d_flush(void *c);
si32 dav1d_get_decode_error_data_props(void *c, void *out);
si32 dav1d_get_event_flags(void *c, ui32 *flags);
si32 dav1d_get_picture(void *c, void *out);
si32 dav1d_open(void **c_out, const void *s);
si32 dav1d_parse_sequence_header(void *out, const ui8 *buf, uword sz);
void dav1d_picture_unref(void *p);
si32 dav1d_send_data(void *c, void *in);
[review("no header declares it")] dav1d_set_cpu_flags_mask;
const si8 *dav1d_version();
