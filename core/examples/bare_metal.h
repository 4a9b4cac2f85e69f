/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What bare_metal.c offers the rest of a firmware. Success is FPGAECC_HW_STATUS_OK, and not 0. */
#ifndef BARE_METAL_H
#define BARE_METAL_H

#include "core/slots.h"

/* Finds and resets the device. It must have succeeded before the next function is called. */
unsigned int accelerator_init(const struct fpgaecc_hw_bus *bus);

/* Writes r and then s. `random` gives the nonce, so it must be fit for keys. */
unsigned int accelerator_sign(uint8_t signature[64], const uint8_t private_key[32],
			      const uint8_t digest[32], const struct fpgaecc_hw_random *random);

#endif
