/* SPDX-License-Identifier: MIT */
#include "preload.h"

#include <openssl/conf.h>
#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/evp.h>

/* The first patch level that is left alone. Only 3.0.2 is tested among those before it. */
#define FIRST_SOUND_PATCH 7

/* How often a provider has come or gone, in any library context. It stays 0 on sound releases. */
static atomic_uint changes;

static _Thread_local bool may_not_fetch;

/* No algorithm of the default provider fits this query, so OpenSSL has to ask this one. */
#define FETCH(KIND, name) EVP_##KIND##_free(EVP_##KIND##_fetch(library, name, "provider=fpgaecc"))

static void preload(OSSL_LIB_CTX *library)
{
	may_not_fetch = true;
	ERR_set_mark();
	FETCH(KEYMGMT, "RSA");
	FETCH(KEYEXCH, "ECDH");
	FETCH(SIGNATURE, "RSA");
	FETCH(ASYM_CIPHER, "RSA");
	FETCH(KEM, "RSA");
	ERR_pop_to_mark();
	may_not_fetch = false;
}

void preload_if_emptied(provider *self)
{
	const unsigned now = changes;

	if (!may_not_fetch && atomic_exchange(&self->preloaded_at, now) != now) {
		preload(self->library);
	}
}

/* OpenSSL holds a lock for writing here, so a fetch has to wait. */
static int note_change(const OSSL_CORE_HANDLE *other, void *library)
{
	(void)other, (void)library;
	changes++;
	return 1;
}

static bool is_default(const OSSL_LIB_CTX *library)
{
	return library == NULL || library == OSSL_LIB_CTX_get0_global_default();
}

/*
 * Here it holds that lock for reading. A fetch loads the default file unless OpenSSL has done so by
 * itself, and that would deadlock. It can only be so while the program is loading that very file,
 * so an empty one takes its place.
 */
static int preload_for_query(const char *query, void *library)
{
	OPENSSL_INIT_SETTINGS *empty = may_not_fetch ? NULL : OPENSSL_INIT_new();

	(void)query;
	if (empty != NULL && OPENSSL_INIT_set_config_filename(empty, "/dev/null") &&
	    (!is_default(library) || OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CONFIG, empty))) {
		preload(library);
	}
	if (empty != NULL) {
		OPENSSL_INIT_free(empty);
	}
	return 1;
}

static int ignore_query(const char *query, void *library)
{
	(void)query, (void)library;
	return 1;
}

/* The callbacks are never taken back, so they get nothing that the provider's teardown frees. */
void preload_start(const provider *self, const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *core,
		   origin from)
{
	OSSL_FUNC_provider_register_child_cb_fn *watch = OSSL_FUNC_provider_register_child_cb(
		dispatch_entry(core, OSSL_FUNC_PROVIDER_REGISTER_CHILD_CB));

	if (OPENSSL_version_major() == 3 && OPENSSL_version_minor() == 0 &&
	    OPENSSL_version_patch() < FIRST_SOUND_PATCH) {
		may_not_fetch = true;
		watch(handle, note_change, note_change,
		      from == FROM_OTHER_FILE && is_default(self->library) ? ignore_query
									   : preload_for_query,
		      self->library);
		may_not_fetch = false;
	}
}
