/* Written by scripts/import-libs. Annotate it from the LID that includes it. */
uword LZ4F_compressBegin_usingDict(void *cctx, void *dstBuffer, uword dstCapacity, const void *dictBuffer, uword dictSize, const void *prefsPtr);
void LZ4_attach_HC_dictionary(void *working_stream, const void *dictionary_stream);
void LZ4_attach_dictionary(void *workingStream, const void *dictionaryStream);
si32 LZ4_loadDictSlow(void *streamPtr, const si8 *dictionary, si32 dictSize);
