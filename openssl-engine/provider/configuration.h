/* SPDX-License-Identifier: MIT */
/* The provider's section of OpenSSL's configuration file. */
#ifndef PROVIDER_CONFIGURATION_H
#define PROVIDER_CONFIGURATION_H

#include <stdbool.h>

#include <openssl/core.h>

/*
 * Passes the section's keys on as settings or mistakes. Returns whether the provider is named by
 * the system's own file, which every program reads.
 */
bool configuration_read(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *core);

#endif
