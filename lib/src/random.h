/* SPDX-License-Identifier: MIT */
/* The source of private keys, nonces and masks. */
#ifndef FPGAECC_RANDOM_H
#define FPGAECC_RANDOM_H

#include "core/integer.h"

/* getrandom() */
extern const struct fpgaecc_hw_random fpgaecc_system_random;

#endif
