/* SPDX-License-Identifier: MIT */
#include "operation.h"

#include <string.h>

#include "device.h"
#include "random.h"
#include "status.h"

static size_t words_for(size_t bytes)
{
	return (bytes + 3) / 4;
}

void fpgaecc_operation_init(struct operation *operation, fpgaecc_device *device, uint32_t flags,
			    uint32_t known_flags)
{
	memset(operation, 0, sizeof *operation);
	operation->device = device;
	operation->masked = (flags & FPGAECC_MASKED) != 0;
	operation_require(operation, device != NULL, FPGAECC_ERR_ARGUMENT);
	operation_require(operation, !(flags & ~known_flags), FPGAECC_ERR_FLAGS);
}

void fpgaecc_operation_command(struct operation *operation, struct fpgaecc_hw_command command)
{
	if (operation->error == FPGAECC_OK && operation->masked) {
		command.flags |= 1U << FPGAECC_HW_FLAG_MASKED;
		operation->work.hw.words[FPGAECC_BLOCK_RANDOM] = FPGAECC_HW_BLOCK_WORDS;
		operation->error = fpgaecc_random_bytes(
			(uint8_t *)operation_words(operation, FPGAECC_BLOCK_RANDOM),
			FPGAECC_BLOCK_BYTES);
	}
	if (operation->error == FPGAECC_OK) {
		fpgaecc_hw_settle_curve(&operation->device->description, &command);
		operation->work.hw.command = command;
		operation->error = fpgaecc_status_of_code(
			fpgaecc_hw_admit(&operation->device->description, &command));
	}
}

void fpgaecc_operation_input(struct operation *operation, unsigned block, fpgaecc_bytes value,
			     size_t bits, fpgaecc_status range_error)
{
	if (operation_require(operation, integer_readable(value), FPGAECC_ERR_ARGUMENT) &&
	    operation_require(operation, fpgaecc_integer_fits(value, bits), range_error)) {
		size_t count = words_for(value.len < BYTES_FOR(bits) ? value.len : BYTES_FOR(bits));

		operation->work.hw.words[block] = (uint8_t)count;
		fpgaecc_integer_to_words(operation_words(operation, block), count, value);
	}
}

void fpgaecc_operation_fetch(struct operation *operation, unsigned block, size_t bits)
{
	operation->work.hw.words[block] = (uint8_t)words_for(BYTES_FOR(bits));
}

void fpgaecc_operation_output(struct operation *operation, unsigned block, uint8_t *buffer,
			      size_t len, size_t bits)
{
	if (operation_require(operation, buffer != NULL, FPGAECC_ERR_ARGUMENT) &&
	    operation_require(operation, len >= BYTES_FOR(bits), FPGAECC_ERR_SHORT_BUFFER)) {
		struct output *output = &operation->output[operation->output_count++];

		output->buffer = buffer;
		output->len = len;
		output->block = block;
		fpgaecc_operation_fetch(operation, block, bits);
	}
}

void fpgaecc_operation_deliver(struct operation *operation)
{
	for (size_t i = 0; i < operation->output_count; i++) {
		const struct output *output = &operation->output[i];

		fpgaecc_integer_from_words(output->buffer, output->len,
					   operation_words(operation, output->block),
					   operation->work.hw.words[output->block]);
		if (operation->little_endian) {
			fpgaecc_integer_reverse(output->buffer, output->len);
		}
	}
	if (operation->x25519_key_output) {
		memcpy(operation->x25519_key_output, operation->x25519_key, FPGAECC_X25519_BYTES);
	}
	if (operation->key_output) {
		*operation->key_output = operation->key;
		operation->key = NULL;
	}
}

void fpgaecc_operation_wipe_inputs(struct operation *operation)
{
	explicit_bzero(operation->work.hw.data, (size_t)FPGAECC_BLOCK_RESULT * FPGAECC_BLOCK_BYTES);
}

void fpgaecc_operation_wipe(struct operation *operation)
{
	explicit_bzero(operation->work.hw.data, sizeof operation->work.hw.data);
	explicit_bzero(operation->x25519_key, sizeof operation->x25519_key);
	fpgaecc_ec_key_free(operation->key);
	operation->key = NULL;
}
