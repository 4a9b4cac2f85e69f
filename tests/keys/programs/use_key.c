/* SPDX-License-Identifier: MIT */
/*
 * Usage: use_key NAME [OPERATION HEX]... Uses a stored key through the library, and prints a line
 * for each operation: the result in hexadecimal, or the status. With $MASKED it asks for masking,
 * and with $SUBMIT it submits each job and frees the key before it waits for the last.
 */
#include <string.h>

#include "../../lib/programs/check.h"

static fpgaecc_device *device;
static fpgaecc_stored_key_info info = { .size = sizeof info };
static uint8_t input[1024], output[512];
static size_t input_len, output_len;

static fpgaecc_status start(const char *operation, uint32_t flags, fpgaecc_job **job)
{
	const size_t half = info.point.len / 2;

	output_len = 2 * half;
	if (strcmp(operation, "rsa") == 0) {
		output_len = info.n.len;
		return fpgaecc_rsa_private(device, output, output_len, info.rsa, input, input_len,
					   flags, job);
	}
	if (strncmp(operation, "ed25519", strlen("ed25519")) == 0) {
		/* What follows is the context. */
		const char *context = operation + strlen("ed25519");

		output_len = FPGAECC_ED25519_SIGNATURE_BYTES;
		flags |= strcmp(context, "ph") == 0 ? FPGAECC_PREHASHED : 0;
		return fpgaecc_ed25519_sign(device, output, info.ed25519, input, input_len,
					    (const uint8_t *)context, strlen(context), flags, job);
	}
	if (strcmp(operation, "ecdsa") == 0) {
		return fpgaecc_ecdsa_sign(device, output, output + half, half, info.ec, input,
					  input_len, flags, job);
	}
	if (strcmp(operation, "nonce") == 0) {
		return fpgaecc_ecdsa_sign_with_nonce(device, output, output + half, half, info.ec,
						     input, input_len, input, 1, flags, job);
	}
	if (strcmp(operation, "private") == 0) {
		return info.ec ? fpgaecc_ec_key_get_private(info.ec, output, output_len)
			       : fpgaecc_ed25519_key_get_private(info.ed25519, output);
	}
	if (strcmp(operation, "public") == 0) {
		return fpgaecc_ec_derive_public(device, output, output + half, half, info.ec, flags,
						job);
	}
	CHECK(strcmp(operation, "ecdh") == 0 || strcmp(operation, "cofactor") == 0);
	flags |= strcmp(operation, "ecdh") == 0 ? FPGAECC_PEER_VALIDATED : FPGAECC_COFACTOR;
	output_len = half;
	return fpgaecc_ecdh(device, output, half, info.ec, input, input + input_len / 2,
			    input_len / 2, flags, job);
}

static void read_input(const char *hex)
{
	for (input_len = 0; hex[2 * input_len] != '\0'; input_len++) {
		const char pair[] = { hex[2 * input_len], hex[2 * input_len + 1], '\0' };

		input[input_len] = (uint8_t)strtoul(pair, NULL, 16);
	}
}

int main(int argc, char **argv)
{
	fpgaecc_stored_key *key = NULL;
	fpgaecc_status status = fpgaecc_open(&device, NULL, 0);

	if (status == FPGAECC_OK) {
		status = fpgaecc_stored_key_open(device, &key, argv[1], 0);
	}
	if (status != FPGAECC_OK) {
		puts(fpgaecc_status_name(status));
		return 0;
	}
	CHECK_OK(fpgaecc_stored_key_get_info(key, &info));
	for (int i = 2; i + 1 < argc; i += 2) {
		fpgaecc_job *job = NULL;

		read_input(argv[i + 1]);
		status = start(argv[i], getenv("MASKED") ? FPGAECC_MASKED : 0,
			       getenv("SUBMIT") ? &job : NULL);
		if (i + 2 == argc) {
			fpgaecc_stored_key_free(key);
		}
		status = job ? fpgaecc_job_wait(job) : status;
		fpgaecc_job_free(job);
		for (size_t byte = 0; status == FPGAECC_OK && byte < output_len; byte++) {
			printf("%02x", output[byte]);
		}
		puts(status == FPGAECC_OK ? "" : fpgaecc_status_name(status));
	}
	fpgaecc_close(device);
	return 0;
}
