/* SPDX-License-Identifier: MIT */
/*
 * A struct fpgaecc_ioc_job. One that the driver accepts is then moved over a bus, where it must
 * touch no word twice, write only operands and read only results, all within its own slot.
 */
#include <uapi.h>

#include "fuzz.h"

#define SLOT 5
#define TAG 7
#define SLOT_WORDS ((size_t)FPGAECC_HW_BLOCKS * FPGAECC_HW_BLOCK_WORDS)
#define OPERAND_WORDS ((size_t)FPGAECC_BLOCK_RESULT * FPGAECC_HW_BLOCK_WORDS)

static bool touched[SLOT_WORDS];

/* Returns the number of a word in the slot's data. */
static uint32_t touch(uint32_t offset)
{
	const uint32_t word = (offset - FPGAECC_REG_DATA(SLOT)) / 4;

	REQUIRE(word < SLOT_WORDS && !touched[word]);
	touched[word] = true;
	return word;
}

static bool is_register(uint32_t offset)
{
	return offset >= FPGAECC_REG_SLOT(SLOT) && offset < FPGAECC_REG_SLOT(SLOT + 1);
}

static int read_word(void *context, uint32_t offset, uint32_t *value)
{
	REQUIRE(is_register(offset) || touch(offset) >= OPERAND_WORDS);
	*value = TAG << FPGAECC_SLOT_STATUS_TAG_SHIFT |
		 FPGAECC_HW_STATE_DONE << FPGAECC_SLOT_STATUS_STATE_SHIFT | FPGAECC_HW_STATUS_OK;
	return 0;
}

static int write_word(void *context, uint32_t offset, uint32_t value)
{
	REQUIRE(is_register(offset) || touch(offset) + 1 == value);
	return 0;
}

static void run(struct fpgaecc_hw_job *job)
{
	const struct fpgaecc_hw_bus bus = { .read = read_word, .write = write_word };
	struct fpgaecc_ioc_outcome outcome;

	memset(touched, 0, sizeof touched);
	REQUIRE(fpgaecc_hw_start(&bus, SLOT, TAG, job) == FPGAECC_HW_STATUS_OK);
	REQUIRE(fpgaecc_hw_finish(&bus, SLOT, TAG, job) == FPGAECC_HW_STATUS_OK);
	REQUIRE(fpgaecc_export_outcome(&outcome, job, 0, 0) == 0);
	for (size_t i = 0; i < FPGAECC_IOC_RESULT_WORDS; i++) {
		REQUIRE((outcome.results[i] != 0) == touched[OPERAND_WORDS + i]);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static u32 operands[OPERAND_WORDS];
	struct fpgaecc_hw_job job;
	struct fpgaecc_ioc_job request = { 0 };

	for (size_t i = 0; i < OPERAND_WORDS; i++) {
		operands[i] = i + 1;
	}
	/* Like the kernel's memory, the job is not cleared. None of this may reach the outcome. */
	memset(&job, 0xff, sizeof job);
	memcpy(&request, data, min(size, sizeof request));
	request.operands = (uintptr_t)operands;
	const int error = fpgaecc_import_job(&job, &request);

	REQUIRE(error == 0 || error == -EINVAL);
	if (error == 0) {
		run(&job);
	}
	return 0;
}
