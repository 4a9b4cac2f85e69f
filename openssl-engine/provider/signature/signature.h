/* SPDX-License-Identifier: MIT */
/*
 * Code shared by RSA and ECDSA signatures. Return values follow provider-signature(7). A
 * `function_id` is the OSSL_FUNC_* number of the function that OpenSSL called.
 */
#ifndef PROVIDER_SIGNATURE_H
#define PROVIDER_SIGNATURE_H

#include "provider/context.h"

/* ---- digest.c ---- */

int sign_digest(context *self, output signature, fpgaecc_bytes digest);
int verify_digest(context *self, fpgaecc_bytes signature, fpgaecc_bytes digest);

/* Calls software directly, to ask for a length. */
int software_sign(const context *self, output signature, fpgaecc_bytes digest);

/* ---- message.c ---- */

/* Records what cannot be read back from software. Call it after software has accepted `params`. */
bool message_note_params(context *self, const OSSL_PARAM params[]);

/* Implements EVP_DigestSignInit() and EVP_DigestVerifyInit(). A NULL key keeps the previous key. */
int message_start(context *self, int function_id, const char *name, key *new_key,
		  const OSSL_PARAM params[]);

/* Only starts the hash. If `name` is NULL, uses the digest that is set in software's context. */
bool message_begin(context *self, const char *name, const OSSL_PARAM params[]);

int message_update(context *self, int function_id, const unsigned char *data, size_t len);

/* These end the message. A NULL buffer only asks for the signature's length. */
int message_sign(context *self, int function_id, output signature);
int message_verify(context *self, fpgaecc_bytes signature);

/* The same with the checks of EVP_DigestVerifyFinal(). */
int message_verify_given(context *self, fpgaecc_bytes signature);

/*
 * From OpenSSL 3.4, RSA allows only one message per init call. Where that rule applies and
 * `misplaced` is true, raises `reason` and returns true.
 */
bool message_is_out_of_order(const context *self, bool misplaced, int reason);

#endif
