/* SPDX-License-Identifier: MIT */
/*
 * The operation context for signatures, ciphers, key exchanges and KEMs. Software's context stores
 * and checks every parameter, and they are read back from it just before the arithmetic. It also
 * answers requests for an output length.
 */
#ifndef PROVIDER_CONTEXT_H
#define PROVIDER_CONTEXT_H

#include <openssl/evp.h>

#include "key.h"
#include "seed.h"

enum {
	MAX_ALGORITHM_NAME = 79
};

/* The state of a signature over a message, which this provider hashes itself. */
typedef struct message {
	EVP_MD_CTX *hash;
	unsigned char *signature; /* the one to verify, if it came as a parameter */
	size_t signature_len;
	bool comes_whole; /* sign() and verify() take the message, and not its digest */
	bool begun, ended;
	bool signs;
	/* For catch_up: the init function's number, and whether a length was requested. */
	int init_id;
	bool length_asked;
} message;

struct context {
	const algorithm *algorithm;
	void *software; /* created on first use */
	/* Set if the operation started without software's context. Replays the missed calls. */
	bool (*catch_up)(context *self);
	key *key;
	key *peer; /* of an exchange, or the sender in a KEM */
	/* The property query for fetching digests. */
	char *properties;
	bool pad; /* keep a DH secret's leading zeros; cannot be read back from software */
	message message;
	given_seed seed;     /* for ML-KEM's next encapsulation */
	max_align_t extra[]; /* family-specific; starts zeroed and is copied with memcpy() */
};

/* `properties` may be NULL. */
context *context_new(const algorithm *which, const char *properties);
void context_free(void *data);
void *context_dup(void *data);
int context_get_params(void *data, OSSL_PARAM params[]);
int context_set_params(void *data, const OSSL_PARAM params[]);

/* Implements gettable_ctx_params and settable_ctx_params. `self` may be NULL. */
const OSSL_PARAM *context_list(context *self, const algorithm *which, int function_id);

/* Returns software's context, creating it and calling catch_up if needed. NULL means failure. */
void *context_software(context *self);

/* Replaces *held with a reference to the key that OpenSSL passed, unless that is NULL. */
bool context_take_key(key **held, key *given);

/* Starts an operation with software's init function. A NULL key keeps the previous key. */
int context_init(context *self, int function_id, key *new_key, const OSSL_PARAM params[]);

/*
 * These read one parameter back from software. If this OpenSSL does not have it, an int is left
 * unchanged and a name is empty.
 */
bool context_get_int(context *self, const char *name, int *value);
bool context_get_name(context *self, const char *name, char value[MAX_ALGORITHM_NAME + 1]);

/* Fetches a digest with the context's property query. The caller frees it. */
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
