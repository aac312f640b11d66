/*
 * What libcrypto 1.1 and 3 share
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

/* The argument asks for the compiler's flags. */
trait "configuration" [call(OpenSSL_version), with(1), words, only("-DOPENSSL_TLS_SECURITY_LEVEL*"),
                       only("-DOPENSSL_NO_*"), only("-DSYSTEM_CIPHERS_FILE*"), only("-DZLIB")];
trait "algorithms" [
    exports(EVP_aria_128_cbc), exports(EVP_bf_cbc), exports(EVP_blake2b512),
    exports(EVP_camellia_128_cbc), exports(EVP_cast5_cbc), exports(EVP_chacha20),
    exports(EVP_des_cbc), exports(EVP_aes_128_ocb), exports(EVP_idea_cbc), exports(EVP_md2),
    exports(EVP_md4), exports(EVP_mdc2), exports(EVP_rc2_cbc), exports(EVP_rc4),
    exports(EVP_rc5_32_12_16_cbc), exports(EVP_ripemd160), exports(EVP_seed_cbc),
    exports(EVP_sm3), exports(EVP_sm4_cbc), exports(EVP_whirlpool), exports(EC_GF2m_simple_method),
    exports(DSA_new), exports(ENGINE_new), exports(COMP_CTX_new), exports(SRP_VBASE_new)];

/* The native library gets the guest's trust store, configuration and modules. */
trait "OPENSSLDIR" [call(X509_get_default_cert_area), bridge("OPENSSL_CONF=*/openssl.cnf"),
                    bridge("CTLOG_FILE=*/ct_log_list.cnf")];
trait "certificate file" [call(X509_get_default_cert_file), bridge("SSL_CERT_FILE=*")];
trait "certificate directory" [call(X509_get_default_cert_dir), bridge("SSL_CERT_DIR=*")];
trait "ENGINESDIR" [call(OpenSSL_version), with(5), quoted, modules];
[guest] X509_get_default_cert_area, X509_get_default_cert_dir, X509_get_default_cert_file,
        X509_get_default_private_dir;

[pure] ASN1_STRING_get0_data, ASN1_STRING_length, BIO_get_data, BIO_test_flags,
       BN_is_negative, BN_is_odd, BN_is_zero, BN_num_bits, OPENSSL_sk_num;

/* It switches the host's stack, which would leave the guest's frames behind. */
[veto] ASYNC_pause_job;

/* RC4_KEY is opaque in practice, and AArch64's fits inside x86-64's, but not the reverse. */
[reviewed, guest_on_arm] RC4, RC4_set_key;

/* The narrow argument is one char, which only a program's own parser gets. */
[reviewed] CONF_set_default_method, NCONF_WIN32, NCONF_default;

/* Debian builds these for x86-64 only. The general method does the same sums. */
[via(EC_GFp_mont_method)]
    EC_GFp_nistp224_method, EC_GFp_nistp256_method, EC_GFp_nistp521_method;

/* Exports that no installed header declares. */
[override] void *DSO_METHOD_openssl();
[override] void *DSO_bind_func(void *dso, const si8 *name);
[override] si8 *DSO_convert_filename(void *dso, const si8 *name);
[override] sword DSO_ctrl(void *dso, si32 command, sword number, void *pointer);
[override] void *DSO_dsobyaddr(void *address, si32 flags);
[override] si32 DSO_flags(void *dso);
[override] si32 DSO_free(void *dso);
[override] const si8 *DSO_get_filename(void *dso);
[override] void *DSO_global_lookup(const si8 *name);
[override] void *DSO_load(void *dso, const si8 *name, void *method, si32 flags);
[override] si8 *DSO_merge(void *dso, const si8 *first, const si8 *second);
[override] void *DSO_new();
[override] si32 DSO_pathbyaddr(void *address, si8 *path, si32 size);
[override] si32 DSO_set_filename(void *dso, const si8 *name);
[override] si32 DSO_up_ref(void *dso);
[override] si32 OPENSSL_DIR_end(void **context);
[override] const si8 *OPENSSL_DIR_read(void **context, const si8 *directory);
[override] const void *conf_ssl_get(uword index, const si8 **name, uword *count);
[override] void conf_ssl_get_cmd(const void *commands, uword index, si8 **name, si8 **value);
[override] si32 conf_ssl_name_find(const si8 *name, uword *index);
[override] void err_free_strings_int();
