/* Written by scripts/import-libs. Annotate it from the LID that includes it. */
si32 FT_Get_Default_Named_Instance(void *face, ui32 *instance_index);
void FT_GlyphSlot_AdjustWeight(void *slot, sword xdelta, sword ydelta);
void FT_GlyphSlot_Slant(void *slot, sword xslant, sword yslant);
