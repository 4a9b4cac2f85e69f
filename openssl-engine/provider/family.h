/* SPDX-License-Identifier: MIT */
/*
 * The arithmetic of one kind of key. The files beside this one talk to OpenSSL and know no
 * arithmetic; a family hands a request to the device, or says why it cannot.
 *
 * A status is fallback.h's to judge. FPGAECC_ERR_ARGUMENT means that software will refuse the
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

/* How the settings and messages know an operation. */
typedef struct task {
	offload_operation operation;
	const char *description;
} task;

/* A family leaves out what its keys cannot do. */
struct family {
	/* Gives what the device needs of a key's software object. NULL means out of memory. */
	void *(*read_numbers)(const key *source);
	void (*free_numbers)(void *numbers);
	const compact_form *compact;

	task generating;
	fpgaecc_status (*generate)(generation *self, key **fresh);

	task deriving;
	/* The raw secret. FPGAECC_ERR_AT_INFINITY is final, with OpenSSL's errors raised. */
	fpgaecc_status (*derive)(context *self, number *secret);

	task signing, verifying;
	fpgaecc_status (*sign)(context *self, output signature, fpgaecc_bytes digest);
	fpgaecc_status (*verify)(context *self, fpgaecc_bytes signature, fpgaecc_bytes digest);
	/* Instead of those two and of the functions in signature/, which sign a digest. */
	const OSSL_DISPATCH *signature_functions;
	size_t context_extra; /* the size of each context's `extra` */
};

extern const family rsa_family, ec_family, dh_family, x25519_family, ed25519_family, mlkem_family;

/* The first name of each of that family's algorithms is this and its parameter set. */
#define MLKEM_STEM "ML-KEM-"

#endif
