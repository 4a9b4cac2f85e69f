/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#include "job.h"

void fpgaecc_hw_begin(struct fpgaecc_hw_job *job, const struct fpgaecc_hw_description *device,
		      const struct fpgaecc_hw_random *random, uint8_t flags)
{
	job->command = (struct fpgaecc_hw_command){ .flags = flags };
	job->next.opcode = 0;
	job->status = FPGAECC_HW_STATUS_PENDING;
	job->code = FPGAECC_HW_STATUS_NONE;
	job->attempts = 0;
	job->cycles = 0;
	job->once = false;
	job->repeats = 0;
	job->overruled = 0;
	job->doubts = (struct fpgaecc_hw_doubts){ 0 };
	job->device = device;
	job->random = random;
	job->conclude = NULL;
	job->vary = NULL;
	job->spans = 0;
	job->first_result = FPGAECC_BLOCK_RESULT;
	job->data = job->page;
	__builtin_memset(job->words, 0, sizeof job->words);
}

/* Readies a job for a run: draws its mask, if it takes one. Says whether it has not failed. */
static bool draw_mask(struct fpgaecc_hw_job *job)
{
	if (job->status == FPGAECC_HW_STATUS_PENDING &&
	    job->command.flags & FPGAECC_HW_FLAG(MASKED)) {
		fpgaecc_hw_draw(job,
				fpgaecc_hw_span(job, FPGAECC_BLOCK_RANDOM, FPGAECC_HW_BLOCK_WORDS),
				FPGAECC_BLOCK_BYTES);
	}
	return job->status == FPGAECC_HW_STATUS_PENDING;
}

bool fpgaecc_hw_set_opcode(struct fpgaecc_hw_job *job, uint8_t opcode)
{
	job->command.opcode = opcode;
	if (fpgaecc_hw_operations[opcode].first_result) {
		job->first_result = fpgaecc_hw_operations[opcode].first_result;
		fpgaecc_hw_require(job, job->data != job->page, FPGAECC_HW_STATUS_BAD_SIZE);
	}
	if (job->device) {
		const unsigned int answer = fpgaecc_hw_admit(job->device, &job->command);

		fpgaecc_hw_require(job, answer == FPGAECC_HW_STATUS_OK, answer);
		fpgaecc_hw_drop_hints(job->device, &job->command);
	}
	return draw_mask(job);
}

void fpgaecc_hw_put(struct fpgaecc_hw_job *job, unsigned int block, struct fpgaecc_hw_int value,
		    size_t bits, unsigned int range_error)
{
	if (fpgaecc_hw_require(job, fpgaecc_hw_int_readable(value),
			       FPGAECC_HW_STATUS_NULL_POINTER) &&
	    fpgaecc_hw_require(job, fpgaecc_hw_int_fits(value, bits), range_error)) {
		const size_t room = FPGAECC_HW_BYTES(bits);
		const size_t count = ((value.len < room ? value.len : room) + 3) / 4;

		fpgaecc_hw_int_to_words(fpgaecc_hw_span(job, block, count), count, value);
	}
}

static bool require_room(struct fpgaecc_hw_job *job, unsigned int block, unsigned int end,
			 size_t bytes)
{
	return fpgaecc_hw_require(
		job, block < end && bytes <= (size_t)(end - block) * FPGAECC_BLOCK_BYTES,
		FPGAECC_HW_STATUS_BAD_SIZE);
}

void fpgaecc_hw_put_string(struct fpgaecc_hw_job *job, unsigned int block, const uint8_t *string,
			   size_t len)
{
	uint32_t *words;

	if (!fpgaecc_hw_require(job, string != NULL, FPGAECC_HW_STATUS_NULL_POINTER) ||
	    !require_room(job, block, job->first_result, len)) {
		return;
	}
	words = fpgaecc_hw_span(job, block, (len + 3) / 4);
	for (; len >= 4; len -= 4, string += 4) {
		*words++ = string[0] | (uint32_t)string[1] << 8 | (uint32_t)string[2] << 16 |
			   (uint32_t)string[3] << 24;
	}
	for (uint32_t last = 0; len > 0; *words = last) {
		last = last << 8 | string[--len];
	}
}

void fpgaecc_hw_fetch(struct fpgaecc_hw_job *job, unsigned int block, size_t bits)
{
	if (require_room(job, block, fpgaecc_hw_blocks(job), FPGAECC_HW_BYTES(bits))) {
		fpgaecc_hw_span(job, block, (bits + 31) / 32);
	}
}

unsigned int fpgaecc_hw_result_blocks(const struct fpgaecc_hw_job *job)
{
	unsigned int end = job->first_result;

	for (uint64_t left = fpgaecc_hw_results(job); left;) {
		end = fpgaecc_hw_take_lowest(&left);
		end += (job->words[end] + FPGAECC_HW_BLOCK_WORDS - 1U) / FPGAECC_HW_BLOCK_WORDS;
	}
	return end - job->first_result;
}

void fpgaecc_hw_get(const struct fpgaecc_hw_job *job, unsigned int block, uint8_t *out, size_t len)
{
	fpgaecc_hw_int_from_words(out, len, fpgaecc_hw_block(job, block), job->words[block]);
}

void fpgaecc_hw_get_string(const struct fpgaecc_hw_job *job, unsigned int block, uint8_t *out,
			   size_t len)
{
	for (size_t i = 0; i < len / 4; i++, out += 4) {
		const uint32_t word = fpgaecc_hw_word(job, block, i);

		out[0] = (uint8_t)word;
		out[1] = (uint8_t)(word >> 8);
		out[2] = (uint8_t)(word >> 16);
		out[3] = (uint8_t)(word >> 24);
	}
	for (size_t i = 0; i < len % 4; i++) {
		out[i] = (uint8_t)(fpgaecc_hw_word(job, block, len / 4) >> 8 * i);
	}
}

static void wipe_spans(struct fpgaecc_hw_job *job, uint64_t mask)
{
	for (uint64_t left = mask; left;) {
		const size_t block = fpgaecc_hw_take_lowest(&left);

		fpgaecc_hw_erase(&job->data[block * FPGAECC_HW_BLOCK_WORDS],
				 sizeof job->data[0] * job->words[block]);
		job->words[block] = 0;
	}
	job->spans &= ~mask;
}

/* Lets the status of the last run stand, or makes it PENDING to get another opinion. */
static void weigh(struct fpgaecc_hw_job *job)
{
	struct fpgaecc_hw_doubts *doubts = &job->doubts;
	bool seen = false;

	for (unsigned int i = 0; i < doubts->count; i++) {
		seen |= doubts->status[i] == job->status;
	}
	if (seen || (job->status == FPGAECC_HW_STATUS_OK && !doubts->rejected)) {
		job->overruled += doubts->count - seen;
		*doubts = (struct fpgaecc_hw_doubts){ 0 };
	} else if (doubts->count == FPGAECC_HW_MAX_RUNS - 1) {
		job->overruled += doubts->count;
		job->status = FPGAECC_HW_STATUS_CHECK_FAILED;
		job->code = FPGAECC_HW_STATUS_NONE;
	} else {
		doubts->status[doubts->count++] = (uint16_t)job->status;
		doubts->rejected |= job->code != FPGAECC_HW_STATUS_NONE &&
				    job->status != FPGAECC_HW_STATUS_CHECK_FAILED;
		job->repeats++;
		job->status = FPGAECC_HW_STATUS_PENDING;
		if (job->vary) {
			job->vary(job);
		}
	}
}

bool fpgaecc_hw_conclude(struct fpgaecc_hw_job *job)
{
	if (job->conclude && job->code != FPGAECC_HW_STATUS_NONE) {
		job->attempts++;
		job->conclude(job);
	}
	if (!job->once && job->status != FPGAECC_HW_STATUS_PENDING &&
	    job->status != FPGAECC_HW_STATUS_CANCELLED) {
		weigh(job);
	}
	if (job->status == FPGAECC_HW_STATUS_OK && job->next.opcode) {
		job->status = FPGAECC_HW_STATUS_PENDING;
		job->command = job->next;
		job->next.opcode = 0;
	}
	if (job->status == FPGAECC_HW_STATUS_PENDING) {
		job->code = FPGAECC_HW_STATUS_NONE;
	}
	if (draw_mask(job)) {
		return false;
	}
	wipe_spans(job, fpgaecc_hw_operands(job));
	return true;
}

void fpgaecc_hw_wipe(struct fpgaecc_hw_job *job)
{
	wipe_spans(job, job->spans);
}
