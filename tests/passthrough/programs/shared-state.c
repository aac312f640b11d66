/*
 * Real libraries share variables, streams, flags and exit handlers
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <fenv.h>
#include <openssl/bio.h>
#include <openssl/bn.h>
#include <openssl/crypto.h>
#include "sql.h"

/* Fortran's BLAS has no header. */
typedef void Gemm(const char *, const char *, const int *, const int *,
                  const int *, const double *, const double *, const int *,
                  const double *, const int *, const double *, double *,
                  const int *, size_t, size_t);
Gemm dgemm_;

static void sqlite_variable(void)
{
    sqlite3 *db = open_database(":memory:");

    sqlite3_temp_directory = sqlite3_mprintf("/var/tmp");
    sql(db, "PRAGMA temp_store_directory; PRAGMA temp_store_directory = '.'");
    SHOW_TEXT(sqlite3_temp_directory);
    CHECK(!strcmp(sqlite3_version, sqlite3_libversion()));
    sqlite3_close(db);
}

static void openssl_streams(void)
{
    BIO *bio = BIO_new_file("stream", "w+");
    char line[80];
    FILE *file;

    BIO_puts(bio, "library, ");
    BIO_get_fp(bio, &file);
    fputs("guest, ", file);
    BIO_puts(bio, "library");
    rewind(file);
    SHOW_TEXT(fgets(line, sizeof(line), file));
    BIO_free(bio);

    file = fopen("stream", "r");
    SHOW(getc(file));
    bio = BIO_new_fp(file, BIO_CLOSE);
    BIO_gets(bio, line, sizeof(line));
    SHOW_TEXT(line);
    BIO_free(bio);
}

static void openssl_heap(void)
{
    char *text = BN_bn2hex(BN_value_one());

    SHOW_TEXT(text);
    free(text);
    OPENSSL_free(strdup("the guest's"));
}

static double multiply(int rows, double a, double b)
{
    const double one = 1, zero = 0;
    const int size = 1;
    double product = 0;

    dgemm_("N", "N", &rows, &size, &size, &one, &a, &size, &b, &size, &zero,
           &product, &size, 1, 1);
    return product;
}

static void blas_flags_and_rounding(void)
{
    feclearexcept(FE_ALL_EXCEPT);
    multiply(1, 2, 3);
    SHOW(fetestexcept(FE_OVERFLOW));
    multiply(1, 1e300, 1e300);
    SHOW(fetestexcept(FE_OVERFLOW));
    fesetround(FE_UPWARD);
    printf("%a\n", multiply(1, 0.1, 0.3));
    fesetround(FE_DOWNWARD);
    printf("%a\n", multiply(1, 0.1, 0.3));
    fesetround(FE_TONEAREST);
}

void xerbla_(const char *name, const int *argument, size_t size)
{
    printf("argument %d of %.6s is wrong\n", *argument, name);
}

static void blas_error_handler(void)
{
    multiply(-1, 2, 3);
}

static void say_goodbye(void)
{
    puts("OpenSSL cleans up");
}

static void openssl_exit_handler(void)
{
    CHECK(OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, NULL));
    CHECK(OPENSSL_atexit(say_goodbye));
}

int main(int argc, char **argv)
{
    RUN(sqlite_variable);
    RUN(openssl_streams);
    RUN(openssl_heap);
    RUN(blas_flags_and_rounding);
    RUN(blas_error_handler);
    RUN(openssl_exit_handler);
    return 0;
}
