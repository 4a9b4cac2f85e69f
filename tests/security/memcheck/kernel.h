/* SPDX-License-Identifier: MIT */
/* As much of the kernel's API as lets the driver's conversions compile in user space. */
#ifndef KERNEL_H
#define KERNEL_H

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;

/* The driver's compat.h is left out. */
#define FPGAECC_COMPAT_H

#define BIT(n) (1UL << (n))
#define DIV_ROUND_UP(n, d) (((n) + (d)-1) / (d))
#define round_up(n, d) (DIV_ROUND_UP(n, d) * (d))
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define WARN_ON_ONCE(condition) (condition)
#define pr_warn_ratelimited(...) ((void)0)
#define kzalloc(size, flags) calloc(1, size)

struct kref {
	int count;
};

struct list_head {
	struct list_head *next, *prev;
};

/* Of one piece. */
struct scatterlist {
	u8 *data;
	size_t len;
};

static inline int sg_nents_for_len(const struct scatterlist *list, size_t len)
{
	return len <= list->len ? 1 : -EINVAL;
}

#define sg_copy_to_buffer(list, nents, buffer, len) (memcpy(buffer, (list)->data, len) ? (len) : 0)
#define sg_copy_from_buffer(list, nents, buffer, len) \
	(memcpy((list)->data, buffer, len) ? (len) : 0)
#define sg_pcopy_from_buffer(list, nents, buffer, len, at) memcpy((list)->data + (at), buffer, len)
#define sg_zero_buffer(list, nents, len, at) memset((list)->data + (at), 0, len)

static inline int fls(unsigned int word)
{
	int bits = 0;

	while (word >> bits) {
		bits++;
	}
	return bits;
}

static inline int hex2bin(u8 *bytes, const char *hex, size_t len)
{
	for (size_t i = 0; i < len; i++) {
		const char digits[] = { hex[2 * i], hex[2 * i + 1], '\0' };

		bytes[i] = (u8)strtoul(digits, NULL, 16);
	}
	return 0;
}

/* Only verification uses it, and the linker drops that. */
void *memchr_inv(const void *start, int byte, size_t len);

#endif
