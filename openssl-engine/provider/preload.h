/* SPDX-License-Identifier: MIT */
/*
 * Works around a race in early releases of OpenSSL 3.0. They take an algorithm from the method
 * store if any there matches the query, and they fill the store without a lock, starting with the
 * default provider. A thread that fetches while another is filling it therefore gets the default
 * provider's algorithm, although this one is preferred. So on those releases this code fills the
 * store early: when the default query is set, and at the first fetch of any kind after a provider
 * is loaded or unloaded, which empties it.
 */
#ifndef PROVIDER_PRELOAD_H
#define PROVIDER_PRELOAD_H

#include "algorithm.h"
#include "configuration.h"

/* Call this when the provider loads. */
void preload_start(const provider *self, const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *core,
		   origin from);

/* Call this whenever OpenSSL asks for algorithms. */
void preload_if_emptied(provider *self);

#endif
