/* Written by scripts/import-libs. Annotate it from the LID that includes it. */
uword pcre2_get_match_data_heapframes_size_8(void *);
si32 pcre2_set_max_pattern_compiled_length_8(void *, uword);
si32 pcre2_set_max_varlookbehind_8(void *, ui32);
si32 pcre2_set_optimize_8(void *, ui32);
si32 pcre2_set_substitute_case_callout_8(void *, uword (*)(const ui8 *, uword, ui8 *, uword, si32, void *), void *);
