/* SPDX-License-Identifier: MIT */
/* What every target defines. Each file's first comment says what its input is. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <stdbool.h>

#include "../security/input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Declares a function's stand-in, which the linker's --wrap puts in its place. */
#define WRAPPED(function) __typeof__(function) __wrap_##function

#endif
