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
#include <openssl/err.h>

#include "methods.h"
#include "offload/policy.h"
#include "offload/settings.h"

static const char ENGINE_ID[] = "fpgaecc";
static const char ENGINE_NAME[] = "fpgaecc RSA and EC accelerator";

/* A command's number is ENGINE_CMD_BASE plus its setting. */
static const ENGINE_CMD_DEFN commands[] = {
	{ ENGINE_CMD_BASE + OFFLOAD_SETTING_DEVICE, OFFLOAD_KEY_DEVICE,
	  "Devices, with commas between them", ENGINE_CMD_FLAG_STRING },
	{ ENGINE_CMD_BASE + OFFLOAD_SETTING_STRICT, OFFLOAD_KEY_STRICT,
	  "1 to fail instead of falling back to software", ENGINE_CMD_FLAG_STRING },
	{ ENGINE_CMD_BASE + OFFLOAD_SETTING_OPERATIONS, OFFLOAD_KEY_OPERATIONS,
	  "The operations to offload", ENGINE_CMD_FLAG_STRING },
	{ ENGINE_CMD_BASE + OFFLOAD_SETTING_MASKED, OFFLOAD_KEY_MASKED,
	  "1 to have the device mask private keys", ENGINE_CMD_FLAG_STRING },
	{ 0, NULL, NULL, 0 },
};

static int control(ENGINE *engine, int command, long number, void *text, void (*function)(void))
{
	(void)engine;
	(void)number;
	(void)function;
	if (command < ENGINE_CMD_BASE || command >= ENGINE_CMD_BASE + OFFLOAD_SETTING_COUNT) {
		ERR_raise(ERR_LIB_ENGINE, ENGINE_R_CTRL_COMMAND_NOT_IMPLEMENTED);
		return 0;
	}
	return offload_configure((offload_setting)(command - ENGINE_CMD_BASE), text);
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
		fputs("fpgaecc: the engine offers nothing to a libcrypto that it is not linked with\n",
		      stderr);
	} else if (!offload_read_environment() || rsa_method() == NULL || ec_method() == NULL ||
		   !ENGINE_set_RSA(engine, rsa_method()) || !ENGINE_set_EC(engine, ec_method())) {
		return 0;
	}
	/* Without the flag, merely being loaded would override `default_algorithms`. */
	return ENGINE_set_flags(engine, ENGINE_FLAGS_NO_REGISTER_ALL) &&
	       ENGINE_set_id(engine, ENGINE_ID) && ENGINE_set_name(engine, ENGINE_NAME) &&
	       ENGINE_set_cmd_defns(engine, commands) && ENGINE_set_ctrl_function(engine, control);
}
