/* SPDX-License-Identifier: MIT */
/*
 * A family is the arithmetic for one type of key. The other files in this directory talk to OpenSSL
 * and do no arithmetic. A family passes a request to the device, or returns the reason it cannot.
 *
 * fallback.h interprets the status. FPGAECC_ERR_ARGUMENT means that software will reject the
 * request, and FPGAECC_ERR_UNSUPPORTED that only software can do it.
 */
#ifndef PROVIDER_FAMILY_H
#define PROVIDER_FAMILY_H

#include "algorithm.h"
#include "offload/offload.h"
#include "offload/settings.h"

typedef struct key key;
typedef struct context context;
typedef struct generation generation;
typedef struct compact_form compact_form;

/* An output buffer: `room` bytes at `data`, of which `*len` are written. */
typedef struct output {
	unsigned char *data;
	size_t *len;
	size_t room;
} output;

/* An operation's flag in the settings, and its name in messages. */
typedef struct task {
	offload_operation operation;
	const char *description;
} task;

/* Members are NULL or zero for operations that the family does not have. */
struct family {
	/* Extracts the device's numbers from a key's software object. NULL means out of memory. */
	void *(*read_numbers)(const key *source);
	void (*free_numbers)(void *numbers);
	const compact_form *compact;

	task generating;
	fpgaecc_status (*generate)(generation *self, key **fresh);

	task deriving;
	/*
	 * Computes the raw secret. FPGAECC_ERR_AT_INFINITY has no fallback, and OpenSSL's errors
	 * for it have been raised.
	 */
	fpgaecc_status (*derive)(context *self, number *secret);

	task signing, verifying;
	fpgaecc_status (*sign)(context *self, output signature, fpgaecc_bytes digest);
	fpgaecc_status (*verify)(context *self, fpgaecc_bytes signature, fpgaecc_bytes digest);
	/* If set, replaces those two and the functions in signature/, which sign a digest. */
	const OSSL_DISPATCH *signature_functions;
	size_t context_extra; /* the size of each context's `extra` */
};

extern const family rsa_family, ec_family, dh_family, x25519_family, ed25519_family, mlkem_family;

/* The first name of each ML-KEM algorithm is this prefix followed by the parameter set. */
#define MLKEM_STEM "ML-KEM-"

#endif
