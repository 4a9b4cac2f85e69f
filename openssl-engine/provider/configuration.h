/* SPDX-License-Identifier: MIT */
/* The provider's section of OpenSSL's configuration file. */
#ifndef PROVIDER_CONFIGURATION_H
#define PROVIDER_CONFIGURATION_H

#include <openssl/core.h>

/* What has loaded the provider. */
typedef enum origin {
	FROM_PROGRAM,	   /* a call */
	FROM_DEFAULT_FILE, /* the file that OpenSSL reads by itself: the system's, or OPENSSL_CONF
			    */
	FROM_OTHER_FILE
} origin;

/* Passes the section's keys on as settings or mistakes. */
origin configuration_read(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *core);

#endif
