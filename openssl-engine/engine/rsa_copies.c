/* SPDX-License-Identifier: MIT */
#include "rsa_copies.h"

#include <openssl/crypto.h>

/* The flags that change what a private operation does. */
#define COPIED_FLAGS (RSA_FLAG_NO_BLINDING | RSA_FLAG_EXT_PKEY)

/* It only grows while the key lives, and so needs no lock that a fork could leave held. */
typedef _Atomic(rsa_copy *) copy_list;

static int list_index;

bool rsa_copies_set_up(void)
{
	list_index = RSA_get_ex_new_index(0, NULL, NULL, NULL, NULL);
	return list_index >= 0;
}

bool rsa_copies_attach(RSA *rsa)
{
	copy_list *list = OPENSSL_malloc(sizeof *list);

	if (list == NULL || !RSA_set_ex_data(rsa, list_index, list)) {
		OPENSSL_free(list);
		return false;
	}
	atomic_init(list, NULL);
	return true;
}

void rsa_copies_free(RSA *rsa)
{
	copy_list *list = RSA_get_ex_data(rsa, list_index);
	rsa_copy *next = NULL;

	if (list == NULL) {
		return;
	}
	for (rsa_copy *copy = *list; copy != NULL; copy = next) {
		next = copy->next;
		RSA_free(copy->key);
		OPENSSL_free(copy);
	}
	OPENSSL_free(list);
	RSA_set_ex_data(rsa, list_index, NULL);
}

static bool is_complete(const RSA *rsa)
{
	return RSA_get0_n(rsa) != NULL && RSA_get0_e(rsa) != NULL && RSA_get0_d(rsa) != NULL &&
	       RSA_get0_p(rsa) != NULL && RSA_get0_q(rsa) != NULL && RSA_get0_dmp1(rsa) != NULL &&
	       RSA_get0_dmq1(rsa) != NULL && RSA_get0_iqmp(rsa) != NULL;
}

/* The application may have put another key into the same object since the copy was made. */
static bool is_current(const RSA *copy, const RSA *rsa)
{
	return BN_cmp(RSA_get0_n(copy), RSA_get0_n(rsa)) == 0 &&
	       BN_cmp(RSA_get0_e(copy), RSA_get0_e(rsa)) == 0;
}

/* RSAPrivateKey_dup() does the same, but frees the encoding without wiping it. */
static RSA *duplicate(const RSA *rsa, const RSA_METHOD *method)
{
	unsigned char *der = NULL;
	const int len = i2d_RSAPrivateKey(rsa, &der);

	if (len <= 0) {
		return NULL;
	}
	const unsigned char *cursor = der;
	RSA *key = d2i_RSAPrivateKey(NULL, &cursor, len);
	OPENSSL_clear_free(der, (size_t)len);
	if (key != NULL) {
		RSA_set_method(key, method);
	}
	return key;
}

static rsa_copy *find_or_add(copy_list *list, const RSA *rsa, const RSA_METHOD *method)
{
	for (rsa_copy *copy = *list; copy != NULL; copy = copy->next) {
		if (RSA_get_method(copy->key) == method && is_current(copy->key, rsa) &&
		    !atomic_exchange(&copy->lent, true)) {
			return copy;
		}
	}

	rsa_copy *copy = OPENSSL_malloc(sizeof *copy);
	RSA *key = duplicate(rsa, method);
	if (copy == NULL || key == NULL) {
		OPENSSL_free(copy);
		RSA_free(key);
		return NULL;
	}
	*copy = (rsa_copy){ .key = key, .lent = true, .next = *list };
	while (!atomic_compare_exchange_weak(list, &copy->next, copy)) {
	}
	return copy;
}

rsa_copy *rsa_copy_borrow(RSA *rsa, const RSA_METHOD *method)
{
	copy_list *list = RSA_get_ex_data(rsa, list_index);
	rsa_copy *copy = list != NULL && is_complete(rsa) ? find_or_add(list, rsa, method) : NULL;

	if (copy != NULL) {
		RSA_clear_flags(copy->key, COPIED_FLAGS);
		RSA_set_flags(copy->key, RSA_test_flags(rsa, COPIED_FLAGS));
	}
	return copy;
}

void rsa_copy_return(rsa_copy *copy)
{
	if (copy != NULL) {
		copy->lent = false;
	}
}
