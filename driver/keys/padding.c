// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * RSA is multiplicative. A caller who may choose a third of a block freely can combine the
 * answers into the root of a block that would be rejected. So a digest or a salt has at most
 * 64 bytes, a quarter of the shortest modulus.
 */
#include <crypto/algapi.h>
#include <crypto/hash.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "core/operations.h"
#include "padding.h"

#define MAX_CHOSEN_BYTES	64
#define DIGEST_INFO_BYTES	19

/* The most usual first. A hash that the kernel lacks is passed over. */
static const char *const hashes[] = { "sha256", "sha1", "sha384", "sha512", "sha224" };

/* The DigestInfo of a SHA-2 or SHA-3 value. */
static bool is_digest_info(const u8 *info, size_t len)
{
	const u8 expected[DIGEST_INFO_BYTES] = {
		0x30, len - 2, 0x30, 13, 6, 9, 0x60, 0x86, 0x48, 1, 0x65, 3, 4, 2, info[14] & 0xf,
		5, 0, 4, len - DIGEST_INFO_BYTES
	};

	return len <= DIGEST_INFO_BYTES + MAX_CHOSEN_BYTES &&
	       !memcmp(info, expected, sizeof(expected));
}

static bool is_pkcs1_signature(const u8 *block, size_t len)
{
	const u8 *zero = memchr_inv(block + 2, 0xff, len - 2);
	size_t rest;

	if (block[0] || block[1] != 1 || !zero || *zero)
		return false;

	rest = block + len - (zero + 1);
	return rest <= MAX_CHOSEN_BYTES || is_digest_info(zero + 1, rest);
}

/* Sets @out to @masked xor MGF1(@seed). Returns false if the hash fails. */
static bool unmask(struct crypto_shash *hash, u8 *out, const u8 *masked, size_t len,
		   const u8 *seed, size_t seed_len)
{
	const size_t step = crypto_shash_digestsize(hash);
	SHASH_DESC_ON_STACK(desc, hash);
	u8 mask[HASH_MAX_DIGESTSIZE];
	size_t done;
	int err = 0;

	desc->tfm = hash;
	for (done = 0; done < len && !err; done += step) {
		const u8 counter[4] = { 0, 0, 0, done / step };

		err = crypto_shash_init(desc) ?: crypto_shash_update(desc, seed, seed_len) ?:
		      crypto_shash_finup(desc, counter, sizeof(counter), mask);
		crypto_xor_cpy(out + done, masked + done, mask, min(step, len - done));
	}
	shash_desc_zero(desc);
	memzero_explicit(mask, sizeof(mask));
	return !err;
}

/* The block is 00..00 01 salt, masked by the hash value that follows it; then 0xbc. */
static bool is_pss(struct crypto_shash *hash, u8 *scratch, const u8 *block, size_t bits)
{
	const size_t value_len = crypto_shash_digestsize(hash);
	const size_t whole = FPGAECC_HW_BYTES(bits - 1);
	const size_t len = whole - value_len - 1;
	const u8 *start = block + FPGAECC_HW_BYTES(bits) - whole;
	const u8 *one;

	if (!fpgaecc_hw_int_fits(fpgaecc_hw_int(block, FPGAECC_HW_BYTES(bits)), bits - 1) ||
	    start[whole - 1] != 0xbc || !unmask(hash, scratch, start, len, start + len, value_len))
		return false;

	scratch[0] &= 0xff >> (8 * whole - (bits - 1));
	one = memchr_inv(scratch, 0, len);
	return one && *one == 1 && scratch + len - (one + 1) <= MAX_CHOSEN_BYTES;
}

int fpgaecc_check_signature_block(const u8 *block, size_t bits)
{
	int err = -EOPNOTSUPP;
	unsigned int i;
	u8 *scratch;

	if (is_pkcs1_signature(block, FPGAECC_HW_BYTES(bits)))
		return 0;

	scratch = kmalloc(FPGAECC_HW_BYTES(bits), GFP_KERNEL);
	if (!scratch)
		return -ENOMEM;

	for (i = 0; i < ARRAY_SIZE(hashes) && err == -EOPNOTSUPP; i++) {
		struct crypto_shash *hash = crypto_alloc_shash(hashes[i], 0, 0);

		if (!IS_ERR(hash)) {
			err = is_pss(hash, scratch, block, bits) ? 0 : err;
			crypto_free_shash(hash);
		} else if (PTR_ERR(hash) == -ENOMEM) {
			err = -ENOMEM;
		}
	}
	kfree(scratch);
	return err;
}

/*
 * The block is 00, a masked seed, and masked data that begins with the label's hash. Nobody
 * can make those 160 bits or more come out right without knowing the block already.
 */
static bool is_oaep(struct crypto_shash *hash, struct crypto_shash *mgf, const u8 *block,
		    size_t len)
{
	const size_t size = crypto_shash_digestsize(hash);
	const u8 *data = block + 1 + size;
	u8 seed[HASH_MAX_DIGESTSIZE];
	u8 found[1 + HASH_MAX_DIGESTSIZE] = { block[0] };
	u8 expected[1 + HASH_MAX_DIGESTSIZE] = {};
	const bool valid = !crypto_shash_tfm_digest(hash, "", 0, expected + 1) &&
			   unmask(mgf, seed, block + 1, size, data, len - 1 - size) &&
			   unmask(mgf, found + 1, data, size, seed, size) &&
			   !crypto_memneq(found, expected, 1 + size);

	memzero_explicit(seed, sizeof(seed));
	memzero_explicit(found, sizeof(found));
	return valid;
}

/* The label and the mask may have different hashes. */
int fpgaecc_check_oaep_block(const u8 *block, size_t len)
{
	struct crypto_shash *tried[ARRAY_SIZE(hashes)];
	unsigned int i, j, count = 0;
	int err = -EOPNOTSUPP;

	for (i = 0; i < ARRAY_SIZE(hashes) && err == -EOPNOTSUPP; i++) {
		struct crypto_shash *hash = crypto_alloc_shash(hashes[i], 0, 0);

		if (IS_ERR(hash)) {
			err = PTR_ERR(hash) == -ENOMEM ? -ENOMEM : err;
			continue;
		}
		tried[count++] = hash;
		for (j = 0; j < count && err; j++) {
			if (is_oaep(hash, tried[j], block, len) ||
			    is_oaep(tried[j], hash, block, len))
				err = 0;
		}
	}
	while (count)
		crypto_free_shash(tried[--count]);
	return err;
}
