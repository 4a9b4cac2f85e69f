/* SPDX-License-Identifier: MIT */
/* RSA. The statuses mean what family.h says. */
#ifndef PROVIDER_RSA_H
#define PROVIDER_RSA_H

#include "provider/context.h"

typedef struct rsa_blinding rsa_blinding;

typedef struct rsa_numbers {
	fpgaecc_status status; /* FPGAECC_OK, or why the device cannot use the key */
	int bits;
	number n, e;
	bool public_is_refused; /* software rejects public operations, because e is too large */
	fpgaecc_bytes d; /* padded to n's length, for implicit rejection; empty if too long */
	offload_rsa_key private_key;
	BIGNUM *modulus, *exponent;
	_Atomic(rsa_blinding *) blinding; /* created on first use */
} rsa_numbers;

/* Only d needs checking, because software does not accept CRT parts without it. */
static inline bool rsa_has_private(const rsa_numbers *numbers)
{
	return numbers->private_key.exponent.status != FPGAECC_ERR_NO_PRIVATE_KEY;
}

/* ---- key.c ---- */

void *rsa_read_numbers(const key *source);
void rsa_free_numbers(void *numbers);

/* Returns the key's numbers. This and the next three use *status as number.h does. */
const rsa_numbers *rsa_numbers_of(fpgaecc_status *status, key *source);

/* Pads the input to the modulus's length. */
void rsa_load(fpgaecc_status *status, number *block, const rsa_numbers *numbers, fpgaecc_bytes in);

/* block = block ^ e or block ^ d. The block has the modulus's length. */
typedef fpgaecc_status public_power(number *value, const number *exponent, const number *modulus);
void rsa_public(fpgaecc_status *status, number *block, const rsa_numbers *numbers,
		public_power *power);
void rsa_private(fpgaecc_status *status, number *block, key *source);

/* ---- blinding.c ---- */

fpgaecc_status rsa_blinded_private(number *block, rsa_numbers *numbers, OSSL_LIB_CTX *library);
void rsa_blinding_free(rsa_blinding *self);

/* ---- signature.c ---- */

fpgaecc_status rsa_recover(context *self, output out, fpgaecc_bytes signature);

/* ---- encryption.c and decryption.c ---- */

extern const task rsa_encrypting, rsa_decrypting;

fpgaecc_status rsa_encrypt(context *self, output out, fpgaecc_bytes in);

/* On FPGAECC_OK, *verdict is 1 if the padding is valid, else 0. It and the length are secret. */
fpgaecc_status rsa_decrypt(context *self, int *verdict, output out, fpgaecc_bytes in);

/* RSASVE of SP 800-56B. Each buffer has the modulus's length, which is stored in *len. */
fpgaecc_status rsa_encapsulate(key *recipient, unsigned char *out, unsigned char *secret,
			       size_t *len);
fpgaecc_status rsa_decapsulate(key *own, unsigned char *secret, fpgaecc_bytes in);

/* ---- padding.c ---- */

/* XORs `data` with MGF1 of the seed. */
bool rsa_mask(unsigned char *data, size_t len, fpgaecc_bytes seed, const EVP_MD *digest);

typedef struct oaep {
	EVP_MD *digest, *mask_digest;
	fpgaecc_bytes label;
} oaep;

/* Reads the OAEP parameters from software's context. Call oaep_close() even on failure. */
bool oaep_open(oaep *o, context *self);
void oaep_close(oaep *o);

#endif
