/* Written by scripts/import-libs. Annotate it from the LID that includes it. */
ui32 gcry_cipher_geniv(void *hd, void *iv, uword ivlen);
ui32 gcry_cipher_setup_geniv(void *hd, si32 method, const void *fixed_iv, uword fixed_ivlen, const void *dyn_iv, uword dyn_ivlen);
ui32 gcry_kem_decap(si32 algo, const void *seckey, uword seckey_len, const void *ciphertext, uword ciphertext_len, void *shared, uword shared_len, const void *optional, uword optional_len);
ui32 gcry_kem_encap(si32 algo, const void *pubkey, uword pubkey_len, void *ciphertext, uword ciphertext_len, void *shared, uword shared_len, const void *optional, uword optional_len);
ui32 gcry_kem_keypair(si32 algo, void *pubkey, uword pubkey_len, void *seckey, uword seckey_len);
ui32 gcry_md_hash_buffers_ext(si32 algo, ui32 flags, void *digest, si32 digestlen, const void *iov, si32 iovcnt);
