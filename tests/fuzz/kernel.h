/* SPDX-License-Identifier: MIT */
/*
 * As much of Linux 6.12 as the driver's parsers need in order to run in user space. A scatterlist
 * is one buffer, user memory is ordinary memory, and there is no generic algorithm.
 */
#ifndef TESTS_FUZZ_KERNEL_H
#define TESTS_FUZZ_KERNEL_H

#include <assert.h>
#include <errno.h>
#include <linux/types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;

#define KERNEL_VERSION(major, minor, patch) ((major) << 16 | (minor) << 8 | (patch))
#define LINUX_VERSION_CODE KERNEL_VERSION(6, 12, 0)
#define IS_ENABLED(option) 1
#define IS_REACHABLE(option) 1
#define IS_MODULE(option) 0
#define ECC_CURVE_NIST_P521 1

#undef static_assert
#define static_assert(condition) _Static_assert(condition, #condition)

#define __user
#define BIT(n) (1UL << (n))
#define DIV_ROUND_UP(n, d) (((n) + (d)-1) / (d))
#define READ_ONCE(variable) (variable)
#define check_add_overflow __builtin_add_overflow
#define container_of(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define min(a, b) ((a) < (b) ? (a) : (b))
#define sizeof_field(type, member) sizeof(((type *)0)->member)
#define u64_to_user_ptr(address) ((void *)(uintptr_t)(address))

#define GFP_KERNEL 0
#define kmalloc(size, flags) malloc(size)
#define kzalloc(size, flags) calloc(1, size)
#define kfree free
#define memzero_explicit explicit_bzero
#define copy_from_user(to, from, len) (memcpy(to, from, len) == NULL)
#define copy_to_user copy_from_user
#define clear_user(to, len) (memset(to, 0, len) == NULL)
#define get_random_bytes(to, len) memset(to, 0x5a, len)
#define get_random_bytes_wait(to, len) (get_random_bytes(to, len) == NULL)

#define module_param(name, type, mode) extern int unused_##name
#define MODULE_PARM_DESC(name, text) extern int unused_description
#define pr_warn_ratelimited(...) ((void)0)
#define mutex_init(lock) ((void)(lock))
#define mutex_lock mutex_init
#define mutex_unlock mutex_init
#define request_module(name) abort()
#define PTR_ERR_OR_ZERO(pointer) 0

struct kref {
	int unused;
};
struct list_head {
	struct list_head *next, *prev;
};
struct mutex {
	int unused;
};

void *memchr_inv(const void *start, int byte, size_t len);

struct scatterlist {
	u8 *bytes;
	size_t len;
};

#define sg_nents_for_len(list, wanted) ((wanted) <= (list)->len ? 1 : -EINVAL)
#define sg_copy_to_buffer(list, nents, to, len) (memcpy(to, (list)->bytes, len), (len))
#define sg_copy_from_buffer(list, nents, from, len) (memcpy((list)->bytes, from, len), (len))
#define sg_pcopy_from_buffer(list, nents, from, len, skip) memcpy((list)->bytes + (skip), from, len)
#define sg_pcopy_to_buffer(list, nents, to, len, skip) memcpy(to, (list)->bytes + (skip), len)
#define sg_zero_buffer(list, nents, len, skip) memset((list)->bytes + (skip), 0, len)

#define CRYPTO_MAX_ALG_NAME 128

struct crypto_alg {
	size_t cra_ctxsize;
};
struct kpp_alg {
	int unused;
};
struct crypto_akcipher {
	struct akcipher_alg *alg;
	void *context;
};
struct akcipher_request {
	struct crypto_akcipher *tfm;
	struct scatterlist *src, *dst;
	unsigned int src_len, dst_len;
};
struct akcipher_alg {
	int (*verify)(struct akcipher_request *req);
	int (*set_pub_key)(struct crypto_akcipher *tfm, const void *key, unsigned int len);
	unsigned int (*max_size)(struct crypto_akcipher *tfm);
	int (*init)(struct crypto_akcipher *tfm);
	void (*exit)(struct crypto_akcipher *tfm);
	struct crypto_alg base;
};

#define akcipher_tfm_ctx(transform) ((transform)->context)
#define crypto_akcipher_alg(transform) ((transform)->alg)
#define crypto_akcipher_reqtfm(request) ((request)->tfm)
#define crypto_register_akcipher(alg) 0
#define crypto_unregister_akcipher(alg) ((void)0)
#define crypto_has_alg(...) true
#define crypto_alloc_akcipher(...) NULL
#define crypto_free_akcipher(...) abort()
#define crypto_akcipher_set_pub_key(...) (abort(), 0)
#define crypto_akcipher_verify(...) (abort(), 0)
#define akcipher_request_alloc(...) (abort(), NULL)
#define akcipher_request_free(...) abort()
#define akcipher_request_set_callback(...) abort()
#define akcipher_request_set_crypt(...) abort()

/* In the place of a device, every job succeeds with results of zero. The last one is kept. */
extern struct fpgaecc_hw_job last_job;
extern unsigned int jobs_run;

#endif
