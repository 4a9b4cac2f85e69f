/* SPDX-License-Identifier: MIT */
/*
 * What signatures, ciphers, key exchanges and KEMs have in common. Software's context takes and
 * checks every parameter, and they are read back from it when the arithmetic is due. It also
 * answers a request that only asks for a length.
 */
#ifndef PROVIDER_CONTEXT_H
#define PROVIDER_CONTEXT_H

#include <openssl/evp.h>

#include "key.h"
#include "seed.h"

enum {
	MAX_ALGORITHM_NAME = 79
};

/* Of a signature over a message, which is hashed here. */
typedef struct message {
	EVP_MD_CTX *hash;
	unsigned char *signature; /* the one to verify, if it came as a parameter */
	size_t signature_len;
	bool comes_whole; /* sign() and verify() take the message, and not its digest */
	bool begun, ended;
	bool signs;
	/* What software has missed: the function that started the message, and a request for a
	 * length. */
	int init_id;
	bool length_asked;
} message;

struct context {
	const algorithm *algorithm;
	void *software; /* made when it is first needed */
	/* Set while an operation has started without software. Tells software what it has missed.
	 */
	bool (*catch_up)(context *self);
	key *key;
	key *peer; /* of an exchange, or the sender in a KEM */
	/* For fetching digests. */
	char *properties;
	bool pad; /* a DH secret keeps its leading zeros; this cannot be read back */
	message message;
	given_seed seed;     /* for ML-KEM's next encapsulation */
	max_align_t extra[]; /* the family's own, which starts as zeros and is copied as bytes */
};

/* `properties` may be NULL. */
context *context_new(const algorithm *which, const char *properties);
void context_free(void *data);
void *context_dup(void *data);
int context_get_params(void *data, OSSL_PARAM params[]);
int context_set_params(void *data, const OSSL_PARAM params[]);

/* For both of the functions that list a context's parameters. `self` may be NULL. */
const OSSL_PARAM *context_list(context *self, const algorithm *which, int function_id);

/* Software's context, which is made and brought up to date if need be. NULL means failure. */
void *context_software(context *self);

/* Replaces *held with the key that OpenSSL has handed over, unless that is NULL. */
bool context_take_key(key **held, key *given);

/* Starts an operation with software's function of this number. A NULL key keeps the last. */
int context_init(context *self, int function_id, key *new_key, const OSSL_PARAM params[]);

/* These read one parameter back. One that this OpenSSL does not have leaves the output alone. */
bool context_get_int(context *self, const char *name, int *value);
bool context_get_name(context *self, const char *name, char value[MAX_ALGORITHM_NAME + 1]);

/* Fetches as the context's property query asks. The caller frees the digest. */
EVP_MD *context_fetch_digest(const context *self, const char *name);

/* Reads a digest's name back and fetches it. *digest is NULL if none is set. */
bool context_get_digest(context *self, const char *name, EVP_MD **digest);

#define DEFINE_LISTS(OPERATION, slot)                                                     \
	static const OSSL_PARAM *gettable_##slot(void *self, void *owner)                 \
	{                                                                                 \
		return context_list(self, algorithm_in(owner, OSSL_OP_##OPERATION, slot), \
				    OSSL_FUNC_##OPERATION##_GETTABLE_CTX_PARAMS);         \
	}                                                                                 \
	static const OSSL_PARAM *settable_##slot(void *self, void *owner)                 \
	{                                                                                 \
		return context_list(self, algorithm_in(owner, OSSL_OP_##OPERATION, slot), \
				    OSSL_FUNC_##OPERATION##_SETTABLE_CTX_PARAMS);         \
	}

/* For the operations whose contexts take no property query. */
#define DEFINE_CONTEXT_ENTRY_POINTS(OPERATION, slot)                                      \
	static void *new_##slot(void *owner)                                              \
	{                                                                                 \
		return context_new(algorithm_in(owner, OSSL_OP_##OPERATION, slot), NULL); \
	}                                                                                 \
	DEFINE_LISTS(OPERATION, slot)

#define CONTEXT_ENTRY_POINTS(OPERATION, slot)                               \
	FUNCTION(OPERATION##_NEWCTX, new_##slot),                           \
		FUNCTION(OPERATION##_GETTABLE_CTX_PARAMS, gettable_##slot), \
		FUNCTION(OPERATION##_SETTABLE_CTX_PARAMS, settable_##slot),

#endif
