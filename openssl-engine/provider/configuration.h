/* SPDX-License-Identifier: MIT */
/* The provider's section of OpenSSL's configuration file. */
#ifndef PROVIDER_CONFIGURATION_H
#define PROVIDER_CONFIGURATION_H

#include <openssl/core.h>

/* How the provider was loaded. */
typedef enum origin {
	FROM_PROGRAM,	   /* by an API call */
	FROM_DEFAULT_FILE, /* by the system-wide file, or the one in OPENSSL_CONF */
	FROM_OTHER_FILE
} origin;

/* Applies the section's settings, and records unknown keys as errors. */
origin configuration_read(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *core);

#endif
