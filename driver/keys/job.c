// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Builds a stored key's job. The caller gives an operation and one string of bytes. The
 * command, every other operand, the nonce and the mask come from the key and the kernel.
 */
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "crypto/work.h"
#include "ed25519.h"
#include "padding.h"
#include "uapi.h"

/**
 * struct fpgaecc_key_work - what a stored key's job needs until its outcome is taken
 * @key: a reference
 * @signing: for Ed25519
 * @input: the caller's input. It is copied once, so it cannot change between two readings.
 */
struct fpgaecc_key_work {
	struct key *key;
	struct fpgaecc_signing signing;
	u8 input[];
};

static int rsa(struct fpgaecc_hw_job *job, const struct fpgaecc_key *stored,
	       struct fpgaecc_hw_int input)
{
	const struct fpgaecc_hw_int n = stored->part[0];
	struct fpgaecc_hw_rsa_key *key;
	int err;

	if (input.len != n.len)
		return -EINVAL;
	if (stored->uses == FPGAECC_IOC_USE_SIGN) {
		err = fpgaecc_check_signature_block(input.data, fpgaecc_hw_int_bits(n));
		if (err)
			return err;
	}

	key = fpgaecc_key_expand_rsa(stored);
	if (IS_ERR(key))
		return PTR_ERR(key);
	fpgaecc_hw_rsa_private(job, key, input);
	kfree_sensitive(key);
	return 0;
}

/* The device checks that the peer is on the curve. A first command checks its subgroup. */
static int ecdh(struct fpgaecc_hw_job *job, const struct fpgaecc_key *stored,
		struct fpgaecc_hw_int input, unsigned int options)
{
	const size_t len = stored->curve->gx.len;
	struct fpgaecc_hw_point peer;

	if (input.len != 2 * len)
		return -EINVAL;
	if (stored->curve->cofactor_bits != 1 && !(options & FPGAECC_HW_TIMES_COFACTOR))
		options |= FPGAECC_HW_CHECK_FIRST;

	peer.x = fpgaecc_hw_int(input.data, len);
	peer.y = fpgaecc_hw_int(input.data + len, len);
	fpgaecc_hw_point_mul(job, stored->curve, fpgaecc_key_secret(stored), &peer,
			     options | FPGAECC_HW_X_ONLY);
	return 0;
}

static int split(struct fpgaecc_hw_ed25519_message *message, struct fpgaecc_hw_int input,
		 bool prehashed)
{
	const size_t start = input.len ? 1 + input.data[0] : 1;

	if (start > input.len)
		return -EINVAL;

	message->context = fpgaecc_hw_int(input.data + 1, start - 1);
	message->text = fpgaecc_hw_int(input.data + start, input.len - start);
	message->prehashed = prehashed;
	return 0;
}

static bool allows(const struct fpgaecc_key *stored, unsigned int type, unsigned int uses)
{
	return stored->type == type && stored->uses & uses;
}

static int build(struct fpgaecc_hw_job *job, struct fpgaecc_key_work *work,
		 struct fpgaecc_device *fdev, const struct fpgaecc_ioc_job *in)
{
	struct fpgaecc_key *stored = fpgaecc_key_payload(work->key);
	const struct fpgaecc_hw_int input = fpgaecc_hw_int(work->input, in->input_len);

	if (!stored)
		return -ENOKEY;

	switch (in->opcode) {
	case FPGAECC_IOC_RSA:
		if (stored->type == FPGAECC_IOC_KEY_RSA)
			return rsa(job, stored, input);
		break;
	case FPGAECC_IOC_ECDSA:
		if (!allows(stored, FPGAECC_IOC_KEY_EC, FPGAECC_IOC_USE_SIGN))
			break;
		fpgaecc_hw_ecdsa_sign(job, stored->curve, fpgaecc_key_secret(stored), input, NULL);
		return 0;
	case FPGAECC_IOC_ECDH:
	case FPGAECC_IOC_COFACTOR_ECDH:
		if (!allows(stored, FPGAECC_IOC_KEY_EC, FPGAECC_IOC_USE_DERIVE))
			break;
		return ecdh(job, stored, input,
			    in->opcode == FPGAECC_IOC_ECDH ? 0 : FPGAECC_HW_TIMES_COFACTOR);
	case FPGAECC_IOC_ED25519:
	case FPGAECC_IOC_ED25519PH:
		if (stored->type != FPGAECC_IOC_KEY_ED25519)
			break;
		return split(&work->signing.message, input, in->opcode == FPGAECC_IOC_ED25519PH) ?:
		       fpgaecc_key_start_signing(job, &work->signing, stored, fdev);
	}
	return -EOPNOTSUPP;
}

static bool sets_only_what_it_may(const struct fpgaecc_ioc_job *in)
{
	return !(in->flags & ~FPGAECC_HW_FLAG(MASKED)) && !in->curve && !in->transfer &&
	       !memchr_inv(in->size, 0, sizeof(in->size)) &&
	       !memchr_inv(in->words, 0, sizeof(in->words)) && !in->first_result &&
	       !in->upper_words && !in->reserved[0] && in->input_len <= FPGAECC_IOC_MAX_INPUT;
}

int fpgaecc_key_import_job(struct fpgaecc_hw_job *job, struct fpgaecc_key_work **out,
			   struct fpgaecc_device *fdev, const struct fpgaecc_ioc_job *in)
{
	const u8 flags = in->flags | (fpgaecc_masking() ? FPGAECC_HW_FLAG(MASKED) : 0);
	struct fpgaecc_key_work *work;
	struct key *key;
	int err;

	fpgaecc_hw_begin(job, &fdev->description, &fpgaecc_kernel_random, flags);
	if (!sets_only_what_it_may(in))
		return -EINVAL;

	key = fpgaecc_key_of_job(in);
	if (IS_ERR(key))
		return PTR_ERR(key);

	work = kvzalloc(sizeof(*work) + in->input_len, GFP_KERNEL_ACCOUNT);
	if (!work) {
		key_put(key);
		return -ENOMEM;
	}
	work->key = key;
	*out = work;

	err = fpgaecc_copy_from_address(work->input, in->operands, 0, in->input_len);
	if (err)
		return err;

	down_read(&key->sem);
	err = build(job, work, fdev, in);
	up_read(&key->sem);
	return err ?: job->status == FPGAECC_HW_STATUS_PENDING ? 0 : -ERANGE;
}

static int check_decrypted(const struct fpgaecc_hw_job *job, size_t len)
{
	u8 *block = kmalloc(len, GFP_KERNEL);
	int err;

	if (!block)
		return -ENOMEM;
	fpgaecc_hw_get(job, FPGAECC_BLOCK_RESULT, block, len);
	err = fpgaecc_check_oaep_block(block, len);
	kfree_sensitive(block);
	return err;
}

int fpgaecc_key_release_result(struct fpgaecc_hw_job *job, const struct fpgaecc_key_work *work)
{
	const struct fpgaecc_key *stored;
	int err = 0;

	down_read(&work->key->sem);
	stored = fpgaecc_key_payload(work->key);
	if (!stored)
		err = -ENOKEY;
	else if (job->status == FPGAECC_HW_STATUS_OK && stored->type == FPGAECC_IOC_KEY_ED25519)
		job->status = fpgaecc_key_finish_signing(job, &work->signing, stored);
	else if (job->status == FPGAECC_HW_STATUS_OK && stored->uses == FPGAECC_IOC_USE_DECRYPT)
		err = check_decrypted(job, stored->part[0].len);
	up_read(&work->key->sem);

	/* The outcome has the device's code, which the core may have overruled. */
	if (job->status != job->code)
		job->code = FPGAECC_HW_STATUS_CHECK_FAILED;
	return err;
}

void fpgaecc_key_free_work(struct fpgaecc_key_work *work)
{
	if (work) {
		key_put(work->key);
		kvfree_sensitive(work, sizeof(*work));
	}
}
