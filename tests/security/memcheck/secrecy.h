/* SPDX-License-Identifier: MIT */
/*
 * For programs that run under Valgrind with their secrets marked undefined. Each takes requests on
 * standard input, a name and then numbers in hexadecimal, and answers each with a line.
 */
#ifndef SECRECY_H
#define SECRECY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/bus.h"

#define MAX_VALUE_BYTES 1024

typedef struct value {
	size_t len;
	uint8_t data[MAX_VALUE_BYTES];
} value;

/* A value as two arguments. */
#define BOTH(operand) (operand)->data, (operand)->len

typedef struct request {
	const char *name;
	void (*serve)(void);
} request;

/* Serves requests until the input ends. The table ends with a null name. */
void serve_requests(const request *table);

/* The request's next operand, which lasts until its end. Of a prime, only the length is public. */
value *public_operand(void);
value *secret_operand(void);
value *prime_operand(void);
const char *word_operand(void);

/* Room for a result of this length. */
value *new_value(size_t len);

void mark_secret(const void *data, size_t len);

/* The reverse. Says whether any bit was secret. */
bool declassify(const void *data, size_t len);

/* What the device returns is secret, unless this was called since the request began. */
void results_are_public(void);

/* Prints a result, after "secret:" if Valgrind has followed a secret into it, or else "public:". */
void answer(const uint8_t *data, size_t len);

/* For programs that stand in for the driver's queue. run_job() waits, and uses the first slot. */
const struct fpgaecc_hw_description *reset_device(void);
void run_job(struct fpgaecc_hw_job *job);

/* Ends the program unless the condition holds. */
#define REQUIRE(condition) ((condition) ? (void)0 : fail(#condition, __LINE__))
_Noreturn void fail(const char *text, int line);

#endif
