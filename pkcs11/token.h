/* SPDX-License-Identifier: MIT */
/*
 * A PKCS#11 token whose objects are the stored keys. Hashing, padding and the choice of a device
 * are left to OpenSSL and the fpgaecc provider, which is built in.
 *
 * One lock guards the sessions and the objects, and is not held while the device works. The
 * standard lets only one thread use a session at a time, but another may close it.
 */
#ifndef PKCS11_TOKEN_H
#define PKCS11_TOKEN_H

#include <stdbool.h>

#include <fpgaecc.h>
#include <openssl/evp.h>
#include <p11-kit/pkcs11.h>

#define COUNT(array) (sizeof(array) / sizeof(array)[0])

enum {
	SLOT = 0,
	MAX_SESSIONS = 1024,
	MAX_SECRET_BYTES = FPGAECC_MAX_CURVE_BITS / 8
};

/* ---- module.c ---- */

/* Takes the lock, unless it returns an error. */
CK_RV enter(void);

/* Releases the lock, and returns its argument. */
CK_RV leave(CK_RV result);

/* Checks that the token is present in the slot, which it is while the driver is loaded. */
CK_RV check_token(CK_SLOT_ID slot);

/* For a list output: sets *count, and fails if `list` is not NULL and is too short. */
CK_RV fit_list(const void *list, CK_ULONG *count, size_t needed);

/* ---- keys.c ---- */

/* The library context that has the provider, or NULL. */
OSSL_LIB_CTX *library(void);

/*
 * Call these before and after using OpenSSL. Unless `ok`, the second translates the stored key's
 * error to a CK_RV, and returns `otherwise` for a failure that has no more specific code.
 */
void openssl_begin(void);
CK_RV openssl_end(bool ok, CK_RV otherwise);

/* Fails if the name now belongs to a key with a different id. */
CK_RV key_open(EVP_PKEY **key, const char *name, uint32_t id);

/* ---- objects.c. The caller holds the lock. ---- */

/* A stored key's private or public part, or a secret that was derived in a session. */
typedef struct object {
	CK_OBJECT_HANDLE handle; /* never used twice */
	CK_OBJECT_CLASS class;
	char name[FPGAECC_MAX_KEY_NAME + 1];
	uint32_t id, type, uses; /* as in fpgaecc_stored_key_info */
	EVP_PKEY *key;		 /* opened on first use */
	bool listed;
	bool is_hidden; /* still open, but deleted or replaced, so searches skip it */
	CK_SESSION_HANDLE session;
	unsigned char secret[MAX_SECRET_BYTES];
	size_t secret_len;
	struct object *next;
} object;

/* Adds a copy, and gives it a handle. */
CK_RV object_add(CK_OBJECT_HANDLE *handle, const object *model);

/* NULL if there is none. */
object *object_of(CK_OBJECT_HANDLE handle);

/* Opens self->key, unless it is already open. */
CK_RV object_open(object *self);

/* Removes a session's secrets, or with CK_INVALID_HANDLE the stored keys. */
void objects_remove(CK_SESSION_HANDLE owner);

/* ---- attributes.c ---- */

/* `bytes` is aligned for any value. The longest is the public key of RSA-4096 with a long e. */
typedef struct value {
	size_t len;
	_Alignas(CK_ULONG) unsigned char bytes[2 * FPGAECC_MAX_MODULUS_BITS / 8 + 64];
} value;

CK_RV attribute_get(value *out, object *self, CK_ATTRIBUTE_TYPE type);

/* ---- sessions.c ---- */

typedef struct operation {
	const struct mechanism *mechanism; /* NULL if there is no operation */
	EVP_PKEY_CTX *context;		   /* belongs to `message` if there is one */
	EVP_MD_CTX *message;
	size_t result_len;
	struct operation *home; /* where it belongs in the session, while a call is using it */
	CK_SESSION_HANDLE session;
	uint64_t session_serial;
} operation;

typedef struct session {
	bool is_open;
	uint64_t serial; /* unlike the handle, never used twice */
	CK_FLAGS flags;
	operation signing, decrypting;
	CK_OBJECT_HANDLE *found; /* NULL unless a search has begun */
	size_t found_count;
} session;

/* Takes the lock, unless it returns an error. */
CK_RV enter_session(session **found, CK_SESSION_HANDLE handle);

/* The same after a call has released the lock. The session may have been closed meanwhile. */
CK_RV reenter_session(CK_SESSION_HANDLE handle, uint64_t serial);

/* The caller holds the lock. */
void sessions_close(void);

/* ---- operations.c ---- */

void operation_end(operation *self);

#endif
