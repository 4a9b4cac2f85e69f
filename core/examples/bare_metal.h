/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The firmware interface of bare_metal.c. Success is FPGAECC_HW_STATUS_OK, which is not 0. */
#ifndef BARE_METAL_H
#define BARE_METAL_H

#include "core/slots.h"

/* Probes and resets the device. It must succeed before accelerator_sign() is called. */
unsigned int accelerator_init(const struct fpgaecc_hw_bus *bus);

/* Writes r, then s. `random` supplies the nonce, so it must be cryptographically secure. */
unsigned int accelerator_sign(uint8_t signature[64], const uint8_t private_key[32],
			      const uint8_t digest[32], const struct fpgaecc_hw_random *random);

#endif
