/* SPDX-License-Identifier: MIT */
/* The module's own entries in OpenSSL's error queue. */
#ifndef OFFLOAD_ERRORS_H
#define OFFLOAD_ERRORS_H

#include <openssl/err.h>

typedef enum offload_reason {
	OFFLOAD_REASON_FAILED = 100,
	OFFLOAD_REASON_STRICT = 101,
	OFFLOAD_REASON_SETTING = 102,
	OFFLOAD_REASON_MASKED = 103,
	OFFLOAD_REASON_OUTDATED = 104,
	OFFLOAD_REASON_NO_KEY = 105,
	OFFLOAD_REASON_KEY_USE = 106,
	OFFLOAD_REASON_KEY_PERMISSION = 107,
	OFFLOAD_REASON_KEY_DEVICE = 108,
	OFFLOAD_REASON_KEY_SECRET = 109
} offload_reason;

int offload_error_library(void);

/* The arguments after the reason are printf()'s. */
#define offload_raise(reason, ...) ERR_raise_data(offload_error_library(), reason, __VA_ARGS__)

#endif
