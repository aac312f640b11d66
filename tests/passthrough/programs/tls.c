/*
 * Two threads talk TLS over a socket pair, with callbacks on both sides
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/socket.h>
#include "scenario.h"

enum { MESSAGE_SIZE = 100000 };

static EVP_PKEY *key;
static X509 *certificate;
static int sockets[2];
static int messages;

static void make_certificate(void)
{
    const unsigned char seed[32] = { 1 };
    X509_NAME *name;

    key = EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, NULL, seed, 32);
    certificate = X509_new();
    name = X509_get_subject_name(certificate);
    X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC,
                               (const unsigned char *)"server", -1, -1, 0);
    X509_set_issuer_name(certificate, name);
    X509_gmtime_adj(X509_getm_notBefore(certificate), -3600);
    X509_gmtime_adj(X509_getm_notAfter(certificate), 86400);
    X509_set_pubkey(certificate, key);
    CHECK(X509_sign(certificate, key, NULL));
}

static int choose_protocol(SSL *ssl, const unsigned char **out,
                           unsigned char *out_size, const unsigned char *in,
                           unsigned size, void *arg)
{
    *out = in + 1;
    *out_size = in[0];
    return SSL_TLSEXT_ERR_OK;
}

static int check_server_name(SSL *ssl, int *alert, void *arg)
{
    SHOW_TEXT(SSL_get_servername(ssl, TLSEXT_NAMETYPE_host_name));
    return SSL_TLSEXT_ERR_OK;
}

static void *serve(void *unused)
{
    SSL_CTX *context = SSL_CTX_new(TLS_server_method());
    intptr_t received = 0;
    char buffer[4096];
    SSL *ssl;
    int size;

    SSL_CTX_use_certificate(context, certificate);
    SSL_CTX_use_PrivateKey(context, key);
    SSL_CTX_set_alpn_select_cb(context, choose_protocol, NULL);
    SSL_CTX_set_tlsext_servername_callback(context, check_server_name);
    ssl = SSL_new(context);
    SSL_set_fd(ssl, sockets[0]);
    CHECK(SSL_accept(ssl) == 1);
    while ((size = SSL_read(ssl, buffer, sizeof(buffer))) > 0) {
        received += size;
    }
    CHECK(SSL_get_error(ssl, size) == SSL_ERROR_ZERO_RETURN);
    SSL_free(ssl);
    SSL_CTX_free(context);
    return (void *)received;
}

static int accept_self_signed(int ok, X509_STORE_CTX *store)
{
    SHOW_TEXT(X509_verify_cert_error_string(X509_STORE_CTX_get_error(store)));
    return 1;
}

static void count_message(int sent, int version, int type, const void *data,
                          size_t size, SSL *ssl, void *counter)
{
    *(int *)counter += type == SSL3_RT_HANDSHAKE;
}

int main(void)
{
    static const char message[MESSAGE_SIZE];
    SSL_CTX *context = SSL_CTX_new(TLS_client_method());
    const unsigned char *protocol;
    pthread_t server;
    unsigned size;
    SSL *ssl;

    make_certificate();
    CHECK(!socketpair(AF_UNIX, SOCK_STREAM, 0, sockets));
    server = start_thread(serve, NULL);

    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, accept_self_signed);
    CHECK(SSL_CTX_get_verify_callback(context) == accept_self_signed);
    SSL_CTX_set_alpn_protos(context, (const unsigned char *)"\2h2", 3);
    SSL_CTX_set_msg_callback(context, count_message);
    SSL_CTX_set_msg_callback_arg(context, &messages);
    ssl = SSL_new(context);
    SSL_set_tlsext_host_name(ssl, "server");
    SSL_set_fd(ssl, sockets[1]);
    CHECK(SSL_connect(ssl) == 1);

    SSL_get0_alpn_selected(ssl, &protocol, &size);
    printf("%.*s over %s\n", size, protocol, SSL_get_version(ssl));
    SHOW(messages);
    SHOW(SSL_write(ssl, message, MESSAGE_SIZE));
    SSL_shutdown(ssl);
    SHOW(finish_thread(server));
    return 0;
}
