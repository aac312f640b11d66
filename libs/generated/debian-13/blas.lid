/* Written by scripts/import-libs. Annotate it from the LID that includes it. */
void cblas_cgemmtr(ui32 layout, ui32 Uplo, ui32 TransA, ui32 TransB, si32 N, si32 K, const void *alpha, const void *A, si32 lda, const void *B, si32 ldb, const void *beta, void *C, si32 ldc);
void cblas_dgemmtr(ui32 layout, ui32 Uplo, ui32 TransA, ui32 TransB, si32 N, si32 K, f64 alpha, const f64 *A, si32 lda, const f64 *B, si32 ldb, f64 beta, f64 *C, si32 ldc);
void cblas_sgemmtr(ui32 layout, ui32 Uplo, ui32 TransA, ui32 TransB, si32 N, si32 K, f32 alpha, const f32 *A, si32 lda, const f32 *B, si32 ldb, f32 beta, f32 *C, si32 ldc);
void cblas_zgemmtr(ui32 layout, ui32 Uplo, ui32 TransA, ui32 TransB, si32 N, si32 K, const void *alpha, const void *A, si32 lda, const void *B, si32 ldb, const void *beta, void *C, si32 ldc);
void cgemmtr_(si8 *, si8 *, si8 *, const si32 *, const si32 *, const void *, const void *, const si32 *, const void *, const si32 *, const void *, void *, const si32 *, uword, uword, uword);
void dgemmtr_(si8 *, si8 *, si8 *, const si32 *, const si32 *, const f64 *, const f64 *, const si32 *, const f64 *, const si32 *, const f64 *, f64 *, const si32 *, uword, uword, uword);
void sgemmtr_(si8 *, si8 *, si8 *, const si32 *, const si32 *, const f32 *, const f32 *, const si32 *, const f32 *, const si32 *, const f32 *, f32 *, const si32 *, uword, uword, uword);
void zgemmtr_(si8 *, si8 *, si8 *, const si32 *, const si32 *, const void *, const void *, const si32 *, const void *, const si32 *, const void *, void *, const si32 *, uword, uword, uword);
