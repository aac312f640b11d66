/* Written by scripts/import-libs. Annotate it from the LID that includes it. */
[review("no header declares it")] XXH_featureTest;
