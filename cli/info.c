/* SPDX-License-Identifier: MIT */
/* fpgaecc info: what the device says about itself. */
#include "cli.h"

#include <inttypes.h>
#include <stdio.h>

#include "names.h"

/* A newer device may have kinds and operations that have no name here: they show as numbers. */
static void print_kind(const char *label, const struct named *names, size_t count, uint32_t value)
{
	for (size_t i = 0; i < count; i++) {
		if (names[i].value == value) {
			printf("  %-15s%s\n", label, names[i].name);
			return;
		}
	}
	printf("  %-15skind %" PRIu32 "\n", label, value);
}

static void print_bits(const char *unnamed, const struct named *names, size_t count, uint32_t bits)
{
	for (size_t i = 0; i < count; i++) {
		if ((bits & names[i].value) != 0) {
			printf(" %s", names[i].name);
			bits &= ~names[i].value;
		}
	}
	for (unsigned bit = 0; bits != 0; bit++, bits >>= 1U) {
		if ((bits & 1U) != 0) {
			printf(" %s-%u", unnamed, bit);
		}
	}
}

void print_operations(uint32_t operations)
{
	print_bits("opcode", operation_names, COUNT_OF(operation_names), operations);
}

static void print_polynomial(const fpgaecc_engine_info *engine)
{
	printf("  polynomial:    ");
	for (size_t i = 0; i < COUNT_OF(engine->polynomial); i++) {
		if (engine->polynomial[i] != 0) {
			printf("x^%" PRIu32 " + ", engine->polynomial[i]);
		}
	}
	printf("1\n");
}

static bool is_binary_curve_of(fpgaecc_device *device, const char *name)
{
	fpgaecc_curve *curve = NULL;
	fpgaecc_curve_params params = { .size = sizeof params };
	bool found = fpgaecc_curve_by_name(&curve, name) == FPGAECC_OK &&
		     fpgaecc_curve_get_params(curve, &params) == FPGAECC_OK &&
		     params.field == FPGAECC_FIELD_BINARY &&
		     fpgaecc_supports_curve(device, curve) == FPGAECC_OK;

	fpgaecc_curve_free(curve);
	return found;
}

/* All binary engines of a device have one field. */
static void print_binary_curves(fpgaecc_device *device)
{
	bool any = false;

	printf("  named curves: ");
	for (size_t i = 0; fpgaecc_curve_list(i) != NULL; i++) {
		if (is_binary_curve_of(device, fpgaecc_curve_list(i))) {
			printf(" %s", fpgaecc_curve_list(i));
			any = true;
		}
	}
	printf("%s\n", any ? "" : " none");
}

static void print_engine(fpgaecc_device *device, const fpgaecc_engine_info *engine, uint32_t index)
{
	printf("\nengine %" PRIu32 "\n", index);
	if (*engine->kind) {
		printf("  field:         %s\n", engine->kind);
	} else {
		print_kind("field:", field_names, COUNT_OF(field_names), engine->field);
	}
	if (engine->multiplier != 0) {
		print_kind("multiplier:", multiplier_names, COUNT_OF(multiplier_names),
			   engine->multiplier);
	}
	printf("  contexts:      %" PRIu32 "\n", engine->contexts);
	if (engine->field == FPGAECC_FIELD_BINARY) {
		print_polynomial(engine);
		print_binary_curves(device);
	} else if (engine->field == FPGAECC_FIELD_PRIME) {
		printf("  modulus bits:  %" PRIu32 "\n", engine->modulus_bits);
		printf("  CRT bits:      %" PRIu32 "\n", engine->crt_prime_bits);
		printf("  curve bits:    %" PRIu32 "\n", engine->curve_bits);
		printf("  held curves:  ");
		print_bits("id", held_curve_names, COUNT_OF(held_curve_names), engine->held_curves);
		printf("%s\n", engine->held_curves ? "" : " none");
	}
	printf("  cycle bound:   %" PRIu32 "\n", engine->cycle_bound);
	printf("  operations:   ");
	print_operations(engine->operations);
	printf("\n");
}

enum exit_code command_info(fpgaecc_device *device)
{
	fpgaecc_device_info info = { .size = sizeof info };
	fpgaecc_status status = fpgaecc_get_device_info(device, &info);

	if (status != FPGAECC_OK) {
		report_status("cannot describe the device", status);
		return EXIT_CODE_FAILED;
	}
	printf("device:          %s\n", info.name);
	printf("configuration:   %s\n", info.configuration);
	printf("simulated:       %s\n", info.simulated ? "yes" : "no");
	printf("interface:       %" PRIu32 ".%" PRIu32 "\n", info.version_major,
	       info.version_minor);
	printf("slots:           %" PRIu32 "\n", info.slots);
	printf("engines:         %" PRIu32 "\n", info.engines);

	for (uint32_t index = 0; index < info.engines; index++) {
		fpgaecc_engine_info engine = { .size = sizeof engine };

		status = fpgaecc_get_engine_info(device, &engine, index);
		if (status != FPGAECC_OK) {
			report_status("cannot describe an engine", status);
			return EXIT_CODE_FAILED;
		}
		print_engine(device, &engine, index);
	}
	return EXIT_CODE_OK;
}
