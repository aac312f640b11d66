/*
 * An OpenSSL provider with one digest: the sum of the bytes
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <openssl/core_dispatch.h>
#include <openssl/core_names.h>
#include <openssl/params.h>
#include <stdlib.h>

#define ENTRY(id, function) { OSSL_FUNC_##id, (void (*)(void))function }

static OSSL_FUNC_core_new_error_fn *new_error;
static OSSL_FUNC_core_vset_error_fn *vset_error;

static void *sum_new(void *provider)
{
    return malloc(1);
}

static int sum_init(unsigned char *sum, const OSSL_PARAM *params)
{
    *sum = 0;
    return 1;
}

static int sum_update(unsigned char *sum, const char *data, size_t size)
{
    while (size--) {
        *sum += *data++;
    }
    return 1;
}

static int sum_final(unsigned char *sum, unsigned char *digest, size_t *size,
                     size_t room)
{
    *digest = *sum;
    *size = 1;
    return 1;
}

static int sum_get_params(OSSL_PARAM *params)
{
    OSSL_PARAM *size = OSSL_PARAM_locate(params, OSSL_DIGEST_PARAM_SIZE);

    return !size || OSSL_PARAM_set_size_t(size, 1);
}

static const OSSL_DISPATCH sum_functions[] = {
    ENTRY(DIGEST_NEWCTX, sum_new),
    ENTRY(DIGEST_FREECTX, free),
    ENTRY(DIGEST_INIT, sum_init),
    ENTRY(DIGEST_UPDATE, sum_update),
    ENTRY(DIGEST_FINAL, sum_final),
    ENTRY(DIGEST_GET_PARAMS, sum_get_params),
    { 0 },
};

static const OSSL_ALGORITHM *query(void *provider, int operation, int *no_cache)
{
    static const OSSL_ALGORITHM digests[] = {
        { "SUM", "provider=sum", sum_functions },
        { NULL },
    };

    *no_cache = 0;
    return operation == OSSL_OP_DIGEST ? digests : NULL;
}

/* This hands a va_list to a host function that the library does not export. */
static void raise_error(const OSSL_CORE_HANDLE *core, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    new_error(core);
    vset_error(core, 42, format, arguments);
    va_end(arguments);
}

int OSSL_provider_init(const OSSL_CORE_HANDLE *core, const OSSL_DISPATCH *in,
                       const OSSL_DISPATCH **out, void **provider)
{
    static const OSSL_DISPATCH functions[] = {
        ENTRY(PROVIDER_QUERY_OPERATION, query),
        { 0 },
    };

    for (; in->function_id; in++) {
        if (in->function_id == OSSL_FUNC_CORE_NEW_ERROR) {
            new_error = OSSL_FUNC_core_new_error(in);
        } else if (in->function_id == OSSL_FUNC_CORE_VSET_ERROR) {
            vset_error = OSSL_FUNC_core_vset_error(in);
        }
    }
    raise_error(core, "%s %d", "loaded", 1);
    *out = functions;
    return 1;
}
