/* SPDX-License-Identifier: MIT */
/* The test's own choices, and a provider of random bytes that repeat from run to run. */
#include <dlfcn.h>

#include <openssl/core_dispatch.h>
#include <openssl/provider.h>
#include <openssl/rand.h>

#include "differential.h"

static uint64_t choices, generator_seed;

/* How often each length has been asked for. So a draw of one length does not move the others. */
static uint16_t draws[1024];

static uint64_t split_mix(uint64_t *state)
{
	uint64_t z = *state += 0x9e3779b97f4a7c15U;

	z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
	z = (z ^ z >> 27) * 0x94d049bb133111ebU;
	return z ^ z >> 31;
}

void seed_choices(uint64_t seed)
{
	choices = split_mix(&seed);
}

size_t below(size_t limit)
{
	return (size_t)(split_mix(&choices) % limit);
}

bool one_in(size_t count)
{
	return below(count) == 0;
}

void random_bytes(bytes *out, size_t len)
{
	for (out->len = 0; out->len < len; out->len++) {
		out->data[out->len] = (unsigned char)below(256);
	}
}

void reseed_generators(void)
{
	generator_seed = split_mix(&choices);
	memset(draws, 0, sizeof draws);
}

/*
 * Takes the place of the library's function. Before it falls back, the provider may have drawn a
 * key that the device then could not use. Software is given the same bytes.
 */
void fpgaecc_count_fallback(void);
void fpgaecc_count_fallback(void)
{
	memset(draws, 0, sizeof draws);
	((void (*)(void))dlsym(dlopen("libfpgaecc.so.0", RTLD_NOW | RTLD_NOLOAD), __func__))();
}

static int generate(void *self, unsigned char *out, size_t len, unsigned strength, int resistance,
		    const unsigned char *more, size_t more_len)
{
	uint64_t key = generator_seed ^ (uint64_t)len << 32 ^ draws[len % COUNT(draws)]++;
	uint64_t state = split_mix(&key);

	(void)self, (void)strength, (void)resistance, (void)more, (void)more_len;
	for (size_t i = 0; i < len; i++) {
		out[i] = (unsigned char)split_mix(&state);
	}
	return 1;
}

static void *create(void *provider, void *parent, const OSSL_DISPATCH *parent_calls)
{
	(void)provider, (void)parent, (void)parent_calls;
	return draws;
}

static int succeed(void *self)
{
	return self != NULL;
}

static void destroy(void *self)
{
	(void)self;
}

static int instantiate(void *self, unsigned strength, int resistance, const unsigned char *text,
		       size_t len, const OSSL_PARAM params[])
{
	(void)strength, (void)resistance, (void)text, (void)len, (void)params;
	return self != NULL;
}

static int get_params(void *self, OSSL_PARAM params[])
{
	(void)self;
	for (; params->key != NULL; params++) {
		const bool is_state = strcmp(params->key, OSSL_RAND_PARAM_STATE) == 0;

		OSSL_PARAM_set_int(params, is_state ? EVP_RAND_STATE_READY : 1 << 16);
	}
	return 1;
}

static const OSSL_ALGORITHM *query_operation(void *provider, int operation, int *no_cache)
{
	static const OSSL_DISPATCH functions[] = {
		{ OSSL_FUNC_RAND_NEWCTX, (void (*)(void))create },
		{ OSSL_FUNC_RAND_FREECTX, (void (*)(void))destroy },
		{ OSSL_FUNC_RAND_INSTANTIATE, (void (*)(void))instantiate },
		{ OSSL_FUNC_RAND_UNINSTANTIATE, (void (*)(void))succeed },
		{ OSSL_FUNC_RAND_GENERATE, (void (*)(void))generate },
		{ OSSL_FUNC_RAND_ENABLE_LOCKING, (void (*)(void))succeed },
		{ OSSL_FUNC_RAND_GET_CTX_PARAMS, (void (*)(void))get_params },
		{ 0, NULL },
	};
	static const OSSL_ALGORITHM algorithms[] = {
		{ "REPEATING", "provider=repeating", functions, NULL },
		{ NULL, NULL, NULL, NULL },
	};

	(void)provider;
	*no_cache = 0;
	return operation == OSSL_OP_RAND ? algorithms : NULL;
}

static int init(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *in, const OSSL_DISPATCH **out,
		void **provider)
{
	static const OSSL_DISPATCH functions[] = {
		{ OSSL_FUNC_PROVIDER_QUERY_OPERATION, (void (*)(void))query_operation },
		{ 0, NULL },
	};

	(void)handle, (void)in;
	*out = functions;
	*provider = NULL;
	return 1;
}

static OSSL_PROVIDER *loaded[2];

bool install_generator(OSSL_LIB_CTX *context)
{
	return OSSL_PROVIDER_add_builtin(context, "repeating", init) &&
	       (loaded[context == reference] = OSSL_PROVIDER_load(context, "repeating")) != NULL &&
	       RAND_set_DRBG_type(context, "REPEATING", NULL, NULL, NULL);
}

void uninstall_generator(OSSL_LIB_CTX *context)
{
	OSSL_PROVIDER_unload(loaded[context == reference]);
}
