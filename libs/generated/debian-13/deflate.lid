/* Written by scripts/import-libs. Annotate it from the LID that includes it. */
void *libdeflate_alloc_compressor_ex(si32 compression_level, const void *options);
void *libdeflate_alloc_decompressor_ex(const void *options);
