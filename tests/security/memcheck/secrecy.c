/* SPDX-License-Identifier: MIT */
/*
 * secrecy.h, and a simulator that passes each transfer to the real one outside Valgrind, over the
 * socket $BUS_FD. These are the only two places where a secret is declassified: the word that is on
 * the bus, and the argument of fpgaecc_reveal().
 */
#define _GNU_SOURCE
#include "secrecy.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <valgrind/memcheck.h>

#include "fpgaecc_sim.h"

#define MAX_VALUES 16
#define MAX_JOB_CYCLES 10000000

static value values[MAX_VALUES];
static size_t values_used;
static bool public_results;

void fail(const char *text, int line)
{
	fprintf(stderr, "line %d: %s\n", line, text);
	abort();
}

void mark_secret(const void *data, size_t len)
{
	(void)VALGRIND_MAKE_MEM_UNDEFINED(data, len);
}

bool declassify(const void *data, size_t len)
{
	uint8_t undefined[MAX_VALUE_BYTES] = { 0 };
	uint8_t any = 0;

	REQUIRE(len <= sizeof undefined && VALGRIND_GET_VBITS(data, undefined, len) == 1);
	for (size_t i = 0; i < len; i++) {
		any |= undefined[i];
	}
	(void)VALGRIND_MAKE_MEM_DEFINED(data, len);
	return any != 0;
}

/* Valgrind runs this in place of the function of that name in every object. */
unsigned I_REPLACE_SONAME_FNNAME_ZU(Za, fpgaecc_reveal)(unsigned fact)
{
	declassify(&fact, sizeof fact);
	return fact;
}

value *new_value(size_t len)
{
	REQUIRE(values_used < MAX_VALUES && len <= MAX_VALUE_BYTES);
	values[values_used] = (value){ .len = len };
	return &values[values_used++];
}

const char *word_operand(void)
{
	static char word[2 * MAX_VALUE_BYTES + 1];

	return scanf("%2048s", word) == 1 ? word : NULL;
}

/* "-" is the empty one. */
value *public_operand(void)
{
	const char *hex = word_operand();

	REQUIRE(hex != NULL);
	value *operand = new_value(strlen(hex) / 2);
	for (size_t i = 0; i < operand->len; i++) {
		const char digits[] = { hex[2 * i], hex[2 * i + 1], '\0' };

		operand->data[i] = (uint8_t)strtoul(digits, NULL, 16);
	}
	return operand;
}

value *secret_operand(void)
{
	value *operand = public_operand();

	mark_secret(operand->data, operand->len);
	return operand;
}

value *prime_operand(void)
{
	value *operand = public_operand();
	uint8_t below_top_bit = 0;

	while (below_top_bit < operand->data[0] / 2) {
		below_top_bit = (uint8_t)(2 * below_top_bit + 1);
	}
	mark_secret(operand->data, operand->len);
	REQUIRE(VALGRIND_SET_VBITS(operand->data, &below_top_bit, 1) == 1);
	return operand;
}

void results_are_public(void)
{
	public_results = true;
}

void answer(const uint8_t *data, size_t len)
{
	printf(" %s:", declassify(data, len) ? "secret" : "public");
	for (size_t i = 0; i < len; i++) {
		printf("%02x", data[i]);
	}
}

/* memcheck.py has the same numbers. */
enum message {
	READ,
	WRITE,
	WRITE_SECRET,
	RUN,
	NEXT_REQUEST
};

static uint32_t ask(enum message kind, uint32_t offset, uint32_t word)
{
	const uint32_t message[] = { kind, offset, word };
	const char *descriptor = getenv("BUS_FD");

	REQUIRE(descriptor != NULL);
	const int fd = (int)strtol(descriptor, NULL, 10);
	REQUIRE(write(fd, message, sizeof message) == sizeof message);
	if (kind == READ || kind == RUN) {
		REQUIRE(read(fd, &word, sizeof word) == sizeof word);
	}
	return word;
}

void serve_requests(const request *table)
{
	REQUIRE(RUNNING_ON_VALGRIND);
	for (const char *name; (name = word_operand()) != NULL;) {
		const request *entry = table;

		while (entry->name != NULL && strcmp(entry->name, name) != 0) {
			entry++;
		}
		REQUIRE(entry->name != NULL);
		values_used = 0;
		public_results = false;
		ask(NEXT_REQUEST, 0, 0);
		entry->serve();
		puts("");
	}
}

struct fpgaecc_sim *fpgaecc_sim_open(void)
{
	return (struct fpgaecc_sim *)values;
}

void fpgaecc_sim_close(struct fpgaecc_sim *sim)
{
	(void)sim;
}

int fpgaecc_sim_read(struct fpgaecc_sim *sim, uint32_t offset, uint32_t *value)
{
	(void)sim;
	*value = ask(READ, offset, 0);
	if (offset >= FPGAECC_REG_DATA(0) && !public_results) {
		mark_secret(value, sizeof *value);
	}
	return 0;
}

int fpgaecc_sim_write(struct fpgaecc_sim *sim, uint32_t offset, uint32_t value)
{
	const bool secret = declassify(&value, sizeof value);

	(void)sim;
	ask(secret ? WRITE_SECRET : WRITE, offset, value);
	return 0;
}

uint64_t fpgaecc_sim_run(struct fpgaecc_sim *sim, uint64_t max_cycles)
{
	(void)sim;
	return ask(RUN, 0, max_cycles < UINT32_MAX ? (uint32_t)max_cycles : UINT32_MAX);
}

static int bus_read(void *context, uint32_t offset, uint32_t *word)
{
	return fpgaecc_sim_read(context, offset, word);
}

static int bus_write(void *context, uint32_t offset, uint32_t word)
{
	return fpgaecc_sim_write(context, offset, word);
}

static const struct fpgaecc_hw_bus bus = { .read = bus_read, .write = bus_write };

const struct fpgaecc_hw_description *reset_device(void)
{
	static struct fpgaecc_hw_description description;

	REQUIRE(fpgaecc_hw_probe(&bus, &description) == FPGAECC_HW_STATUS_OK);
	REQUIRE(fpgaecc_hw_reset(&bus, description.slots) == FPGAECC_HW_STATUS_OK);
	return &description;
}

void run_job(struct fpgaecc_hw_job *job)
{
	REQUIRE(fpgaecc_hw_start(&bus, 0, 1, job) == FPGAECC_HW_STATUS_OK);
	fpgaecc_sim_run(NULL, MAX_JOB_CYCLES);
	REQUIRE(fpgaecc_hw_finish(&bus, 0, 1, job) == FPGAECC_HW_STATUS_OK);
	job->status = job->code;
}
