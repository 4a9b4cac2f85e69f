/* SPDX-License-Identifier: MIT */
#include "stored.h"

#include <stdio.h>

#include <openssl/crypto.h>

#include "device.h"
#include "policy.h"
#include "report.h"
#include "spelling.h"
#include "status.h"

enum {
	MAX_DESCRIPTION = 200
};

static _Thread_local fpgaecc_status last_failure;

static offload_reason reason_for(fpgaecc_status status)
{
	switch (status) {
	case FPGAECC_ERR_NO_SUCH_KEY:
	case FPGAECC_ERR_KEY_NAME:
		return OFFLOAD_REASON_NO_KEY;
	case FPGAECC_ERR_KEY_USE:
		return OFFLOAD_REASON_KEY_USE;
	case FPGAECC_ERR_KEY_PERMISSION:
		return OFFLOAD_REASON_KEY_PERMISSION;
	case FPGAECC_ERR_NO_DRIVER:
		return OFFLOAD_REASON_KEY_DEVICE;
	default:
		return offload_is_device_failure(status) ? OFFLOAD_REASON_KEY_DEVICE
							 : OFFLOAD_REASON_FAILED;
	}
}

static void report(fpgaecc_status status, const char *description)
{
	last_failure = status;
	if (offload_mistake() != NULL) {
		offload_report_mistake(description);
	} else {
		offload_report_error(reason_for(status), status, description);
	}
}

void stored_report(const stored_key *self, fpgaecc_status status, const char *description)
{
	const uint32_t uses = self->info.uses;
	char text[MAX_DESCRIPTION];

	snprintf(text, sizeof text, "%s with " STORED_SCHEME ":%s (uses:%s%s%s)", description,
		 self->info.name, uses & FPGAECC_USE_SIGN ? " sign" : "",
		 uses & FPGAECC_USE_DECRYPT ? " decrypt" : "",
		 uses & FPGAECC_USE_DERIVE ? " derive" : "");
	report(status, text);
}

fpgaecc_status stored_take_failure(void)
{
	const fpgaecc_status status = last_failure;

	last_failure = FPGAECC_OK;
	return status;
}

stored_key *stored_open(const char *uri)
{
	struct text name = text_of(uri);
	stored_key *self = OPENSSL_zalloc(sizeof *self);
	fpgaecc_status status = self != NULL ? FPGAECC_OK : FPGAECC_ERR_NO_MEMORY;
	char text[MAX_DESCRIPTION];

	text_take(&name, STORED_SCHEME ":");
	for (attempt a = { 0 }; attempt_next(&a, &status);) {
		status = fpgaecc_stored_key_open(a.device, &self->handle, name.start, 0);
	}
	if (self != NULL) {
		self->references = 1;
		self->info.size = sizeof self->info;
	}
	if (status == FPGAECC_OK) {
		status = fpgaecc_stored_key_get_info(self->handle, &self->info);
	}
	if (status != FPGAECC_OK) {
		snprintf(text, sizeof text, "opening " STORED_SCHEME ":%.*s", (int)name.len,
			 name.start);
		report(status, text);
		stored_release(self);
		return NULL;
	}
	return self;
}

stored_key *stored_hold(stored_key *self)
{
	if (self != NULL) {
		self->references++;
	}
	return self;
}

void stored_release(stored_key *self)
{
	if (self != NULL && --self->references == 0) {
		fpgaecc_stored_key_free(self->handle);
		OPENSSL_free(self);
	}
}

fpgaecc_status stored_rsa_private(number *value, const stored_key *self)
{
	fpgaecc_status status = FPGAECC_OK;

	for (attempt a = { 0 }; attempt_next(&a, &status);) {
		status =
			fpgaecc_rsa_private(a.device, value->data, value->len, self->info.rsa,
					    value->data, value->len, offload_secret_flags(), a.job);
	}
	return status;
}

fpgaecc_status stored_ecdsa_sign(ecdsa_signature *signature, const stored_key *self,
				 fpgaecc_bytes digest)
{
	const size_t len =
		bytes_for_bits(fpgaecc_curve_order_bits(fpgaecc_ec_key_curve(self->info.ec)));
	fpgaecc_status status = FPGAECC_OK;

	signature->r.len = signature->s.len = len;
	for (attempt a = { 0 }; attempt_next(&a, &status);) {
		status = fpgaecc_ecdsa_sign(a.device, signature->r.data, signature->s.data, len,
					    self->info.ec, digest.data, digest.len,
					    offload_secret_flags(), a.job);
	}
	return status;
}

fpgaecc_status stored_ecdh(number *secret, const stored_key *self, const point *peer, bool cofactor)
{
	const uint32_t flags = offload_secret_flags() | (cofactor ? FPGAECC_COFACTOR : 0);
	fpgaecc_status status = FPGAECC_OK;

	secret->len = bytes_for_bits(self->info.bits);
	for (attempt a = { 0 }; attempt_next(&a, &status);) {
		status = fpgaecc_ecdh(a.device, secret->data, secret->len, self->info.ec,
				      peer->x.data, peer->y.data, peer->x.len, flags, a.job);
	}
	return status;
}

fpgaecc_status stored_ed25519_sign(uint8_t signature[FPGAECC_ED25519_SIGNATURE_BYTES],
				   const stored_key *self, fpgaecc_bytes message,
				   fpgaecc_bytes context, uint32_t flag)
{
	fpgaecc_status status = FPGAECC_OK;

	for (attempt a = { 0 }; attempt_next(&a, &status);) {
		status = fpgaecc_ed25519_sign(a.device, signature, self->info.ed25519, message.data,
					      message.len, context.data, context.len,
					      flag | offload_secret_flags(), a.job);
	}
	return status;
}
