/* SPDX-License-Identifier: MIT */
/*
 * The first releases of OpenSSL 3.0 take an algorithm from their store if any there fits the query,
 * and fill that store without a lock, the default provider first. A thread that looks while another
 * is filling it therefore gets the default provider's, for all the preference. On those releases
 * the store is filled early: when the default query is set, and at the first fetch of any kind
 * after a provider has come or gone, which empties it.
 */
#ifndef PROVIDER_PRELOAD_H
#define PROVIDER_PRELOAD_H

#include "algorithm.h"
#include "configuration.h"

/* Call it as the provider loads. */
void preload_start(const provider *self, const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *core,
		   origin from);

/* Call it whenever OpenSSL asks for algorithms. */
void preload_if_emptied(provider *self);

#endif
