/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The core's only dependencies: the integer types, memcpy() and memset(). It does not allocate,
 * sleep or lock, and has no global state.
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

/* Returns the index of the lowest set bit. `mask` must not be 0. */
static inline unsigned int fpgaecc_hw_lowest(uint32_t mask)
{
	return (unsigned int)__builtin_ctz(mask);
}

/*
 * Clears the lowest set bit and returns its index. Working on 32-bit halves avoids a library call
 * on 32-bit CPUs.
 */
static inline unsigned int fpgaecc_hw_take_lowest(uint64_t *mask)
{
	const uint32_t low = (uint32_t)*mask, high = (uint32_t)(*mask >> 32);

	*mask &= *mask - 1;
	return low ? fpgaecc_hw_lowest(low) : 32 + fpgaecc_hw_lowest(high);
}

#endif
