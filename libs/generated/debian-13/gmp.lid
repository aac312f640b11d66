/* Written by scripts/import-libs. Annotate it from the LID that includes it. */
[guest] __gmp_overflow_in_mpz;
[guest] __gmpn_mulmod_bknp1;
[guest] __gmpn_sqrmod_bknp1;
si32 __gmpz_prevprime(void *, const void *);
