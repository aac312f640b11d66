/* Written by scripts/import-libs. Annotate it from the LID that includes it. */
uword XML_GetCurrentByteCount64(void *parser);
sword XML_GetCurrentByteIndex64(void *parser);
uword XML_GetCurrentColumnNumber64(void *parser);
uword XML_GetCurrentLineNumber64(void *parser);
const si8 *XML_GetInputContext64(void *parser, sword *offset, uword *size);
ui32 XML_GetPropertyBool(void *parser, ui32 property, ui8 *value);
ui32 XML_GetPropertyDouble(void *parser, ui32 property, f64 *value);
ui32 XML_GetPropertyUInt64(void *parser, ui32 property, uword *value);
ui8 XML_SetHashSalt16Bytes(void *parser, const ui8 *entropy);
ui32 XML_SetPropertyBool(void *parser, ui32 property, ui8 value);
ui32 XML_SetPropertyDouble(void *parser, ui32 property, f64 value);
ui32 XML_SetPropertyUInt64(void *parser, ui32 property, uword value);
