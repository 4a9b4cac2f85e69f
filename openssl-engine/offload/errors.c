/* SPDX-License-Identifier: MIT */
#include "errors.h"

#include <openssl/crypto.h>

static int error_library;

static void register_errors(void)
{
	/* OpenSSL keeps these tables, and writes the library's number into them. */
	static ERR_STRING_DATA name[] = { { 0, "fpgaecc" }, { 0, NULL } };
	static ERR_STRING_DATA reasons[] = {
		{ ERR_PACK(0, 0, OFFLOAD_REASON_FAILED), "operation failed" },
		{ ERR_PACK(0, 0, OFFLOAD_REASON_STRICT),
		  "FPGAECC_STRICT forbids falling back to software" },
		{ ERR_PACK(0, 0, OFFLOAD_REASON_SETTING), "bad setting" },
		{ ERR_PACK(0, 0, OFFLOAD_REASON_MASKED),
		  "FPGAECC_MASKED forbids using a private key unmasked" },
		{ ERR_PACK(0, 0, OFFLOAD_REASON_OUTDATED),
		  "OpenSSL would use a copy from before the key was changed" },
		{ ERR_PACK(0, 0, OFFLOAD_REASON_NO_KEY), "no such stored key" },
		{ ERR_PACK(0, 0, OFFLOAD_REASON_KEY_USE), "wrong use of a stored key" },
		{ ERR_PACK(0, 0, OFFLOAD_REASON_KEY_PERMISSION), "no permission for a stored key" },
		{ ERR_PACK(0, 0, OFFLOAD_REASON_KEY_DEVICE), "no usable device for a stored key" },
		{ ERR_PACK(0, 0, OFFLOAD_REASON_KEY_SECRET),
		  "a stored key cannot be read or changed" },
		{ 0, NULL },
	};

	error_library = ERR_get_next_error_library();
	name[0].error = ERR_PACK(error_library, 0, 0);
	ERR_load_strings(error_library, name);
	ERR_load_strings(error_library, reasons);
}

int offload_error_library(void)
{
	static CRYPTO_ONCE once = CRYPTO_ONCE_STATIC_INIT;

	return CRYPTO_THREAD_run_once(&once, register_errors) ? error_library : ERR_LIB_USER;
}
