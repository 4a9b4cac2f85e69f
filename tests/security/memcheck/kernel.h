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

#define READ_ONCE(variable) (variable)
#define module_param(name, type, mode) extern int unused_##name
#define MODULE_PARM_DESC(name, text) extern int unused_description
#define max(a, b) ((a) > (b) ? (a) : (b))
#define min(a, b) ((a) < (b) ? (a) : (b))
#define pr_warn_ratelimited(...) ((void)0)
#define kmalloc(size, flags) malloc(size)
#define kfree free
#define memzero_explicit explicit_bzero

/* No number here is longer than a job holds. */
#define memchr_inv(start, byte, len) (abort(), 0)

/* Nothing here is masked or draws a key. */
#define get_random_bytes_wait(to, len) (-EIO)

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
#define sg_pcopy_to_buffer(list, nents, buffer, len, at) memcpy(buffer, (list)->data + (at), len)
#define sg_zero_buffer(list, nents, len, at) memset((list)->data + (at), 0, len)

#endif
