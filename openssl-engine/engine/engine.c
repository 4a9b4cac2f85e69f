/* SPDX-License-Identifier: MIT */
/*
 * The entry point of the fpgaecc ENGINE.
 *
 * It offers key methods only. An EVP_PKEY_METHOD would move its key type off the providers
 * altogether, which breaks TLS handshakes. So would a DH_METHOD: OpenSSL refuses to copy a DH key
 * that has any method but its own, and TLS must copy them.
 */
#include <stdio.h>
#include <string.h>

#include <openssl/engine.h>

#include "commands.h"
#include "loader.h"
#include "methods.h"
#include "offload/report.h"
#include "offload/device.h"
#include "offload/sandbox.h"
#include "offload/settings.h"

static const char ENGINE_ID[] = "fpgaecc";
static const char ENGINE_NAME[] = "fpgaecc RSA and EC accelerator";

/* OpenSSL calls this when the engine is first put to use, which is after its section's settings. */
static int start(ENGINE *engine)
{
	(void)engine;
	offload_open_while_privileged();
	return 1;
}

static bool offer_methods(ENGINE *engine)
{
	offload_read_environment();
	offload_watch_for_sandbox(false);
	return rsa_method() != NULL && ec_method() != NULL &&
	       ENGINE_set_RSA(engine, rsa_method()) && ENGINE_set_EC(engine, ec_method()) &&
	       loader_attach(engine) && ENGINE_set_init_function(engine, start);
}

/* The two symbols that OpenSSL looks up are the only ones exported. */
#pragma GCC visibility push(default)
IMPLEMENT_DYNAMIC_CHECK_FN()
int bind_engine(ENGINE *engine, const char *id, const dynamic_fns *loader);
#pragma GCC visibility pop

int bind_engine(ENGINE *engine, const char *id, const dynamic_fns *loader)
{
	if (id != NULL && strcmp(id, ENGINE_ID) != 0) {
		return 0;
	}
	offload_note_loaded(MODULE_ENGINE);
	/* Another libcrypto's keys cannot take this one's methods. It gets an engine with none. */
	if (loader->static_state != ENGINE_get_static_state()) {
		offload_note_problem(OFFLOAD_OTHER_LIBCRYPTO);
		fputs("fpgaecc: the engine works only with the libcrypto that it is linked with\n",
		      stderr);
	} else if (!offer_methods(engine)) {
		return 0;
	}
	/* Without the flag, merely being loaded would override `default_algorithms`. */
	return commands_attach(engine, ENGINE_FLAGS_NO_REGISTER_ALL) &&
	       ENGINE_set_id(engine, ENGINE_ID) && ENGINE_set_name(engine, ENGINE_NAME);
}
