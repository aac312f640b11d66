/*
 * Sends mebibytes over TLS on a Unix socket, to a second thread.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <openssl/ssl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/socket.h>
#include "kernel.h"

#define RECORD 16384

static SSL *client, *server;
static long records;

static void *receive(void *sum)
{
    static uint8_t buffer[RECORD];

    for (long i = 0; i < records; i++) {
        require(SSL_read(server, buffer, RECORD) == RECORD);
        *(long *)sum += buffer[i % RECORD];
    }
    return NULL;
}

static double transfer(void)
{
    static uint8_t buffer[RECORD];
    pthread_t receiver;
    long sum = 0;

    require(!pthread_create(&receiver, NULL, receive, &sum));
    for (long i = 0; i < records; i++) {
        buffer[i % RECORD] = i;
        require(SSL_write(client, buffer, RECORD) == RECORD);
    }
    pthread_join(receiver, NULL);
    return sum;
}

static SSL_CTX *self_signed_context(void)
{
    SSL_CTX *context = SSL_CTX_new(TLS_method());
    EVP_PKEY *key = EVP_EC_gen("P-256");
    X509 *certificate = X509_new();

    require(context && key && certificate);
    X509_gmtime_adj(X509_getm_notBefore(certificate), 0);
    X509_gmtime_adj(X509_getm_notAfter(certificate), 3600);
    require(X509_set_pubkey(certificate, key));
    require(X509_sign(certificate, key, EVP_sha256()));
    require(SSL_CTX_use_certificate(context, certificate));
    require(SSL_CTX_use_PrivateKey(context, key));
    require(SSL_CTX_set_ciphersuites(context, "TLS_AES_128_GCM_SHA256"));
    return context;
}

static void *accept_client(void *unused)
{
    require(SSL_accept(server) == 1);
    return NULL;
}

int main(int argc, char **argv)
{
    static const Kernel kernels[] = { { "tls", transfer }, { } };
    SSL_CTX *context = self_signed_context();
    pthread_t acceptor;
    int sockets[2];

    records = atol(argv[1]) * (1 << 20) / RECORD;
    client = SSL_new(context);
    server = SSL_new(context);
    require(!socketpair(AF_UNIX, SOCK_STREAM, 0, sockets));
    require(SSL_set_fd(client, sockets[0]) && SSL_set_fd(server, sockets[1]));
    require(!pthread_create(&acceptor, NULL, accept_client, NULL));
    require(SSL_connect(client) == 1);
    pthread_join(acceptor, NULL);
    return run_kernels(kernels, 1, argv);
}
