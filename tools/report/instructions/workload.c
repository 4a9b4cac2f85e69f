/* SPDX-License-Identifier: MIT */
/*
 * Repeats a TLS 1.3 server's handshake, or one of its public-key steps with the calls that libssl
 * makes and fresh contexts each time. OpenSSL's configuration decides which provider does the work.
 * On the virtual board it prints the instructions of the counted steps.
 *
 *     workload WARM_UP COUNTED sign|sign-pss KEY.pem
 *     workload WARM_UP COUNTED agree|derive ALGORITHM GROUP
 *     workload WARM_UP COUNTED handshake KEY_AND_CERTIFICATE.pem GROUP
 */
#define _GNU_SOURCE
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <openssl/rsa.h>
#include <openssl/ssl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "counter.h"

#define REQUIRE(condition) require(condition, #condition)

/* What a CertificateVerify message signs: a preamble and a SHA-256 hash. */
#define SIGNED_BYTES (98 + 32)

struct workload {
	void (*step)(const struct workload *workload);
	EVP_PKEY *key;
	bool pss;
	const char *algorithm, *group;
	unsigned char *client_share;
	size_t client_share_len;
	EVP_PKEY_CTX *derivation;
	SSL_CTX *server, *client;
	int listener;
	struct sockaddr_in address;
};

static void require(bool condition, const char *text)
{
	if (!condition) {
		(void)fprintf(stderr, "workload: failed: %s\n", text);
		ERR_print_errors_fp(stderr);
		exit(EXIT_FAILURE);
	}
}

static void sign(const struct workload *workload)
{
	static const unsigned char message[SIGNED_BYTES];
	EVP_MD_CTX *digest = EVP_MD_CTX_new();
	EVP_PKEY_CTX *context = NULL;
	size_t len = 0;

	REQUIRE(EVP_DigestSignInit_ex(digest, &context, "SHA2-256", NULL, NULL, workload->key,
				      NULL) > 0);
	if (workload->pss) {
		REQUIRE(EVP_PKEY_CTX_set_rsa_padding(context, RSA_PKCS1_PSS_PADDING) > 0);
		REQUIRE(EVP_PKEY_CTX_set_rsa_pss_saltlen(context, RSA_PSS_SALTLEN_DIGEST) > 0);
	}
	REQUIRE(EVP_DigestSign(digest, NULL, &len, message, sizeof message) > 0);
	unsigned char *signature = OPENSSL_malloc(len);
	REQUIRE(signature && EVP_DigestSign(digest, signature, &len, message, sizeof message) > 0);
	OPENSSL_free(signature);
	EVP_MD_CTX_free(digest);
}

static EVP_PKEY *parameters(const struct workload *workload)
{
	EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, workload->algorithm, NULL);
	EVP_PKEY *key = NULL;

	REQUIRE(EVP_PKEY_paramgen_init(context) > 0);
	REQUIRE(EVP_PKEY_CTX_set_group_name(context, workload->group) > 0);
	REQUIRE(EVP_PKEY_paramgen(context, &key) > 0);
	EVP_PKEY_CTX_free(context);
	return key;
}

static EVP_PKEY *generate_like(EVP_PKEY *template)
{
	EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, template, NULL);
	EVP_PKEY *key = NULL;

	REQUIRE(EVP_PKEY_keygen_init(context) > 0);
	REQUIRE(EVP_PKEY_keygen(context, &key) > 0);
	EVP_PKEY_CTX_free(context);
	return key;
}

static void derive(EVP_PKEY *own, EVP_PKEY *peer)
{
	EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, own, NULL);
	size_t len = 0;

	REQUIRE(EVP_PKEY_derive_init(context) > 0);
	REQUIRE(EVP_PKEY_derive_set_peer(context, peer) > 0);
	REQUIRE(EVP_PKEY_derive(context, NULL, &len) > 0);
	unsigned char *secret = OPENSSL_malloc(len);
	REQUIRE(secret && EVP_PKEY_derive(context, secret, &len) > 0);
	OPENSSL_clear_free(secret, len);
	EVP_PKEY_CTX_free(context);
}

static void agree(const struct workload *workload)
{
	EVP_PKEY *client = parameters(workload);
	unsigned char *share = NULL;

	REQUIRE(EVP_PKEY_set1_encoded_public_key(client, workload->client_share,
						 workload->client_share_len) > 0);
	EVP_PKEY *server = generate_like(client);
	REQUIRE(EVP_PKEY_get1_encoded_public_key(server, &share) > 0);
	OPENSSL_free(share);
	derive(server, client);
	EVP_PKEY_free(server);
	EVP_PKEY_free(client);
}

/* What `openssl speed` times: the derivation alone, in a context that it keeps. */
static void derive_again(const struct workload *workload)
{
	unsigned char secret[EVP_MAX_MD_SIZE];
	size_t len = sizeof secret;

	REQUIRE(EVP_PKEY_derive(workload->derivation, secret, &len) > 0);
}

static SSL *connection(SSL_CTX *context, int socket)
{
	const int on = 1;
	SSL *ssl = SSL_new(context);

	REQUIRE(setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0);
	REQUIRE(ssl && SSL_set_fd(ssl, socket));
	return ssl;
}

static bool finished(const SSL *ssl, int result)
{
	REQUIRE(result > 0 || SSL_get_error(ssl, result) == SSL_ERROR_WANT_READ);
	return result > 0;
}

static void hang_up(SSL *ssl)
{
	const int socket = SSL_get_fd(ssl);

	SSL_set_quiet_shutdown(ssl, 1);
	REQUIRE(SSL_shutdown(ssl) > 0);
	SSL_free(ssl);
	close(socket);
}

/* From accept() to close(), over the loopback interface. The client's turns are not counted. */
static void handshake(const struct workload *workload)
{
	counter_pause();
	const int outgoing = socket(AF_INET, SOCK_STREAM, 0);
	REQUIRE(connect(outgoing, (const void *)&workload->address, sizeof workload->address) == 0);
	REQUIRE(BIO_socket_nbio(outgoing, 1));
	SSL *client = connection(workload->client, outgoing);
	counter_resume();

	SSL *server = connection(workload->server,
				 accept4(workload->listener, NULL, NULL, SOCK_NONBLOCK));
	do {
		counter_pause();
		finished(client, SSL_connect(client));
		counter_resume();
	} while (!finished(server, SSL_accept(server)));
	hang_up(server);

	counter_pause();
	hang_up(client);
	counter_resume();
}

static struct workload signing(const char *path, bool pss)
{
	BIO *file = BIO_new_file(path, "r");
	EVP_PKEY *key = file ? PEM_read_bio_PrivateKey(file, NULL, NULL, NULL) : NULL;

	REQUIRE(key != NULL);
	BIO_free(file);
	return (struct workload){ .step = sign, .key = key, .pss = pss };
}

static struct workload agreement(const char *algorithm, const char *group)
{
	struct workload workload = { .step = agree, .algorithm = algorithm, .group = group };
	EVP_PKEY *template = parameters(&workload);

	workload.key = generate_like(template);
	workload.client_share_len =
		EVP_PKEY_get1_encoded_public_key(workload.key, &workload.client_share);
	EVP_PKEY_free(template);
	return workload;
}

static struct workload derivation(const char *algorithm, const char *group)
{
	struct workload workload = agreement(algorithm, group);

	workload.step = derive_again;
	workload.derivation = EVP_PKEY_CTX_new_from_pkey(NULL, workload.key, NULL);
	REQUIRE(EVP_PKEY_derive_init(workload.derivation) > 0);
	REQUIRE(EVP_PKEY_derive_set_peer(workload.derivation, workload.key) > 0);
	return workload;
}

/*
 * The server has OpenSSL's defaults. The client offers one group, and has a library context that
 * reads no configuration, so it checks the server's signature and secret in software.
 */
static struct workload serving(const char *path, const char *group)
{
	struct workload workload = {
		.step = handshake,
		.server = SSL_CTX_new(TLS_server_method()),
		.client = SSL_CTX_new_ex(OSSL_LIB_CTX_new(), NULL, TLS_client_method()),
		.listener = socket(AF_INET, SOCK_STREAM, 0),
		.address = { .sin_family = AF_INET, .sin_addr = { htonl(INADDR_LOOPBACK) } },
	};
	socklen_t len = sizeof workload.address;

	REQUIRE(workload.server && workload.client);
	REQUIRE(SSL_CTX_use_certificate_chain_file(workload.server, path) > 0);
	REQUIRE(SSL_CTX_use_PrivateKey_file(workload.server, path, SSL_FILETYPE_PEM) > 0);
	REQUIRE(SSL_CTX_set_min_proto_version(workload.client, TLS1_3_VERSION) > 0);
	REQUIRE(SSL_CTX_set1_groups_list(workload.client, group) > 0);
	REQUIRE(bind(workload.listener, (const void *)&workload.address, len) == 0);
	REQUIRE(getsockname(workload.listener, (void *)&workload.address, &len) == 0);
	REQUIRE(listen(workload.listener, 1) == 0);
	return workload;
}

static struct workload prepare(int count, char **words)
{
	if (count == 2 && strcmp(words[0], "sign") == 0) {
		return signing(words[1], false);
	}
	if (count == 2 && strcmp(words[0], "sign-pss") == 0) {
		return signing(words[1], true);
	}
	if (count == 3 && strcmp(words[0], "agree") == 0) {
		return agreement(words[1], words[2]);
	}
	if (count == 3 && strcmp(words[0], "derive") == 0) {
		return derivation(words[1], words[2]);
	}
	REQUIRE(count == 3 && strcmp(words[0], "handshake") == 0);
	return serving(words[1], words[2]);
}

static void repeat(const struct workload *workload, const char *times)
{
	for (long i = strtol(times, NULL, 10); i > 0; i--) {
		workload->step(workload);
	}
}

int main(int argc, char **argv)
{
	REQUIRE(argc > 3);
	struct workload workload = prepare(argc - 3, argv + 3);

	repeat(&workload, argv[1]);
	counter_start();
	repeat(&workload, argv[2]);
	counter_stop();

	SSL_CTX_free(workload.server);
	SSL_CTX_free(workload.client);
	EVP_PKEY_CTX_free(workload.derivation);
	EVP_PKEY_free(workload.key);
	OPENSSL_free(workload.client_share);
	return EXIT_SUCCESS;
}
