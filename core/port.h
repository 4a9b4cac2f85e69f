/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * All that the core asks of its surroundings: the integer types, memcpy() and memset(). It does not
 * allocate, sleep or lock, and has no state of its own.
 */
#ifndef FPGAECC_CORE_PORT_H
#define FPGAECC_CORE_PORT_H

#ifdef __KERNEL__
#include <linux/stddef.h>
#include <linux/types.h>
#else
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#endif

#define FPGAECC_HW_BYTES(bits) (((size_t)(bits) + 7) / 8)

/* Clears memory even if the compiler can see that nothing reads it again. */
static inline void fpgaecc_hw_erase(void *secret, size_t len)
{
	__builtin_memset(secret, 0, len);
	__asm__ __volatile__("" : : "r"(secret) : "memory");
}

/* The number of the lowest bit that is set. `mask` is not 0. */
static inline unsigned int fpgaecc_hw_lowest(uint32_t mask)
{
	return (unsigned int)__builtin_ctz(mask);
}

/* Clears that bit too. It goes by halves, which spares a 32-bit processor a library call. */
static inline unsigned int fpgaecc_hw_take_lowest(uint64_t *mask)
{
	const uint32_t low = (uint32_t)*mask, high = (uint32_t)(*mask >> 32);

	*mask &= *mask - 1;
	return low ? fpgaecc_hw_lowest(low) : 32 + fpgaecc_hw_lowest(high);
}

#endif
