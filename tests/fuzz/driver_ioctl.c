/* SPDX-License-Identifier: MIT */
/*
 * A struct fpgaecc_ioc_job, and then what its upper_words points to. One that the driver accepts is
 * then moved over a bus, where it must touch no word twice, write only operands and read only
 * results, all within its own slot.
 */
#include <uapi.h>

#include "fuzz.h"

#define SLOT 5
#define TAG 7
#define SLOT_WORDS (FPGAECC_HW_LONG_BYTES / 4)

static bool touched[SLOT_WORDS];
static uint32_t page, operand_words;

/* Returns the number of a word in the slot's data. */
static uint32_t touch(uint32_t offset)
{
	const uint32_t word = (offset - FPGAECC_REG_DATA(SLOT)) / 4 + page * FPGAECC_HW_PAGE_WORDS;

	REQUIRE(offset >= FPGAECC_REG_DATA(SLOT) && offset < FPGAECC_REG_DATA(SLOT + 1));
	REQUIRE(!touched[word]);
	touched[word] = true;
	return word;
}

static bool is_register(uint32_t offset)
{
	return offset >= FPGAECC_REG_SLOT(SLOT) && offset < FPGAECC_REG_SLOT(SLOT + 1);
}

static int read_word(void *context, uint32_t offset, uint32_t *value)
{
	REQUIRE(is_register(offset) || touch(offset) >= operand_words);
	*value = TAG << FPGAECC_SLOT_STATUS_TAG_SHIFT |
		 FPGAECC_HW_STATE_DONE << FPGAECC_SLOT_STATUS_STATE_SHIFT | FPGAECC_HW_STATUS_OK;
	return 0;
}

static int write_word(void *context, uint32_t offset, uint32_t value)
{
	REQUIRE(is_register(offset) || touch(offset) + 1 == value);
	if (offset == FPGAECC_REG_SLOT_PAGE(SLOT)) {
		page = value;
	} else if (offset == FPGAECC_REG_SLOT_FIRST_RESULT(SLOT)) {
		operand_words = value * FPGAECC_HW_BLOCK_WORDS;
	} else if (offset == FPGAECC_REG_SLOT_COMMAND(SLOT)) {
		page = 0;
	} else {
		REQUIRE(is_register(offset) || value <= operand_words);
	}
	return 0;
}

static void run(struct fpgaecc_hw_job *job)
{
	const struct fpgaecc_hw_bus bus = { .read = read_word, .write = write_word };
	const size_t head = offsetof(struct fpgaecc_ioc_outcome, results) / 4;
	const unsigned int blocks = fpgaecc_hw_result_blocks(job);
	const size_t words = (size_t)blocks * FPGAECC_HW_BLOCK_WORDS;
	uint32_t *outcome = malloc(4 * (head + words));

	page = 0;
	operand_words = FPGAECC_BLOCK_RESULT * FPGAECC_HW_BLOCK_WORDS;
	memset(touched, 0, sizeof touched);
	REQUIRE(fpgaecc_hw_start(&bus, SLOT, TAG, job) == FPGAECC_HW_STATUS_OK);
	REQUIRE(fpgaecc_hw_finish(&bus, SLOT, TAG, job) == FPGAECC_HW_STATUS_OK);
	REQUIRE(fpgaecc_export_outcome((void *)outcome, blocks, job, 0, 0) == 0);
	for (size_t i = 0; operand_words + i < SLOT_WORDS; i++) {
		REQUIRE((i < words && outcome[head + i] != 0) == touched[operand_words + i]);
	}
	free(outcome);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static u32 operands[SLOT_WORDS], room[SLOT_WORDS];
	uint8_t upper_words[FPGAECC_IOC_BLOCKS] = { 0 };
	struct fpgaecc_hw_job job;
	struct fpgaecc_ioc_job request = { 0 };

	for (size_t i = 0; i < SLOT_WORDS; i++) {
		operands[i] = i + 1;
	}
	/* Like the kernel's memory, the job is not cleared. None of this may reach the outcome. */
	memset(&job, 0xff, sizeof job);
	memcpy(&request, data, min(size, sizeof request));
	request.operands = (uintptr_t)operands;
	request.upper_words = request.first_result ? (uintptr_t)upper_words : 0;
	if (size > sizeof request) {
		memcpy(upper_words, data + sizeof request,
		       min(size - sizeof request, sizeof upper_words));
	}
	const int error = fpgaecc_import_job(&job, room, &request);

	REQUIRE(error == 0 || error == -EINVAL);
	if (error == 0) {
		run(&job);
	}
	return 0;
}
