/*
 * OpenSSL calls the guest through method tables, templates and providers
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <ctype.h>
#include <openssl/asn1t.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/provider.h>
#include <openssl/ui.h>
#include "scenario.h"

static int allocations;

static void *counting_malloc(size_t size, const char *file, int line)
{
    allocations++;
    return malloc(size);
}

/* The default realloc and free then get blocks of the guest's heap. */
static void allocator(void)
{
    CRYPTO_malloc_fn original, current;

    CRYPTO_get_mem_functions(&original, NULL, NULL);
    CHECK(original == CRYPTO_malloc);
    CHECK(CRYPTO_set_mem_functions(counting_malloc, NULL, NULL));
    CRYPTO_get_mem_functions(&current, NULL, NULL);
    CHECK(current == counting_malloc);
    OPENSSL_free(OPENSSL_realloc(OPENSSL_strdup("text"), 5000));
    SHOW(allocations);
    CHECK(CRYPTO_set_mem_functions(original, NULL, NULL));
}

static int shout(BIO *bio, const char *data, int size)
{
    for (int i = 0; i < size; i++) {
        char letter = toupper(data[i]);

        BIO_write(BIO_next(bio), &letter, 1);
    }
    return size;
}

static long watch(BIO *bio, int operation, const char *data, size_t size,
                  int argi, long argl, int result, size_t *processed)
{
    printf("operation 0x%x of %zu: %d, %zu done\n", operation, size, result,
           processed ? *processed : 0);
    return result;
}

static void bio_method(void)
{
    BIO_METHOD *method = BIO_meth_new(BIO_TYPE_FILTER | 200, "shout");
    BIO *memory = BIO_new(BIO_s_mem());
    BIO *filter;
    char line[80];

    BIO_meth_set_write(method, shout);
    CHECK(BIO_meth_get_write(method) == shout);
    filter = BIO_push(BIO_new(method), memory);
    BIO_set_callback_ex(filter, watch);
    CHECK(BIO_get_callback_ex(filter) == watch);
    BIO_printf(filter, "%s %.2f", "quiet", 0.25);

    /* The library's own method, called by the guest. */
    BIO_meth_get_gets(BIO_s_mem())(memory, line, sizeof(line));
    SHOW_TEXT(line);
    BIO_free_all(filter);
    BIO_meth_free(method);
}

static int answer(UI *ui, UI_STRING *question)
{
    SHOW_TEXT(UI_get0_output_string(question));
    return UI_set_result(ui, question, "swordfish") == 0;
}

static void ui_method(void)
{
    UI_METHOD *method = UI_create_method("scripted");
    char reply[32];
    UI *ui;

    UI_method_set_reader(method, answer);
    UI_method_set_flusher(method, UI_method_get_flusher(UI_null()));
    ui = UI_new_method(method);
    UI_add_input_string(ui, "Word?", 0, reply, 1, sizeof(reply) - 1);
    SHOW(UI_process(ui));
    SHOW_TEXT(reply);
    UI_free(ui);
    UI_destroy_method(method);
}

typedef struct Record {
    ASN1_INTEGER *number;
    ASN1_UTF8STRING *name;
} Record;

static int on_record(int operation, ASN1_VALUE **value, const ASN1_ITEM *item,
                     void *arg)
{
    SHOW(operation);
    return 1;
}

/* The guest's template points to functions of the library. */
ASN1_SEQUENCE_cb(Record, on_record) = {
    ASN1_SIMPLE(Record, number, ASN1_INTEGER),
    ASN1_SIMPLE(Record, name, ASN1_UTF8STRING),
} static_ASN1_SEQUENCE_END_cb(Record, Record)

static void asn1_template(void)
{
    Record *record = (Record *)ASN1_item_new(Record_it());
    unsigned char *der = NULL;
    int size;

    ASN1_INTEGER_set(record->number, -300);
    ASN1_STRING_set(record->name, "name", -1);
    size = ASN1_item_i2d((ASN1_VALUE *)record, &der, Record_it());
    BIO_dump_fp(stdout, der, size);
    OPENSSL_free(der);
    ASN1_item_free((ASN1_VALUE *)record, Record_it());
}

static int compare_words(const char *const *a, const char *const *b)
{
    return strcmp(*a, *b);
}

static void stack_functions(void)
{
    OPENSSL_STACK *words = OPENSSL_sk_new((OPENSSL_sk_compfunc)compare_words);

    OPENSSL_sk_push(words, strdup("pear"));
    OPENSSL_sk_push(words, strdup("apple"));
    OPENSSL_sk_push(words, strdup("fig"));
    OPENSSL_sk_sort(words);
    SHOW(OPENSSL_sk_find(words, "fig"));
    CHECK(OPENSSL_sk_set_cmp_func(words, NULL) == (void *)compare_words);
    OPENSSL_sk_pop_free(words, free);
}

static void digest_with(const char *provider_name, const char *algorithm)
{
    OSSL_LIB_CTX *context = OSSL_LIB_CTX_new();
    OSSL_PROVIDER *provider = OSSL_PROVIDER_load(context, provider_name);
    unsigned char digest[EVP_MAX_MD_SIZE];
    size_t size;

    CHECK(provider);
    CHECK(EVP_Q_digest(context, algorithm, NULL, "abc", 3, digest, &size));
    BIO_dump_fp(stdout, digest, size);
    OSSL_PROVIDER_unload(provider);
    OSSL_LIB_CTX_free(context);
}

static void legacy_provider(void)
{
    digest_with("legacy", "MD4");
}

static void guest_provider(void)
{
    const char *detail;

    digest_with(getenv("PROVIDER"), "SUM");
    SHOW(ERR_GET_REASON(ERR_get_error_all(NULL, NULL, NULL, &detail, NULL)));
    SHOW_TEXT(detail);
}

int main(int argc, char **argv)
{
    RUN(allocator);
    RUN(bio_method);
    RUN(ui_method);
    RUN(asn1_template);
    RUN(stack_functions);
    RUN(legacy_provider);
    RUN(guest_provider);
    return 0;
}
