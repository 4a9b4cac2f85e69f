/* SPDX-License-Identifier: MIT */
/*
 * Usage: wiping [SCENARIO...]. Finds a job's secret in the guest kernel's heap while it should be
 * there, and looks at the same place again afterwards. Freed memory must not be poisoned.
 */
#define _GNU_SOURCE
#include <elf.h>
#include <linux/kernel-page-flags.h>
#include <linux/keyctl.h>
#include <sys/syscall.h>

#include "rig.h"

#define PAGE_BYTES 4096
#define SECRET_WORDS 4

static uint32_t secret[SECRET_WORDS];
static int kcore;

/* Returns the offset in /proc/kcore of the secret, or 0, and counts its copies. */
static off_t search_segment(const Elf64_Phdr *segment, unsigned *copies)
{
	static char page[PAGE_BYTES];
	const size_t pages = segment->p_filesz / PAGE_BYTES;
	const int fd = open("/proc/kpageflags", O_RDONLY);
	uint64_t *flags = calloc(pages, sizeof *flags);
	off_t found = 0;

	CHECK(pread(fd, flags, pages * sizeof *flags,
		    (off_t)(segment->p_paddr / PAGE_BYTES * sizeof *flags)) > 0);
	for (size_t i = 0; i < pages; i++) {
		const off_t offset = (off_t)(segment->p_offset + i * PAGE_BYTES);

		if (!(flags[i] >> KPF_SLAB & 1)) {
			continue;
		}
		CHECK(pread(kcore, page, sizeof page, offset) == sizeof page);
		const char *place = memmem(page, sizeof page, secret, sizeof secret);
		if (place) {
			found = offset + (place - page);
			++*copies;
		}
	}
	free(flags);
	close(fd);
	return found;
}

static bool secret_is_at(off_t offset)
{
	uint32_t words[SECRET_WORDS];

	CHECK(pread(kcore, words, sizeof words, offset) == sizeof words);
	return memcmp(words, secret, sizeof words) == 0;
}

static off_t find_secret(void)
{
	Elf64_Ehdr header;
	unsigned copies = 0;
	off_t found = 0;

	kcore = open("/proc/kcore", O_RDONLY);
	CHECK(read(kcore, &header, sizeof header) == sizeof header);
	for (size_t i = 0; i < header.e_phnum && !found; i++) {
		Elf64_Phdr segment;

		CHECK(pread(kcore, &segment, sizeof segment,
			    (off_t)(header.e_phoff + i * sizeof segment)) == sizeof segment);
		if (segment.p_type == PT_LOAD && segment.p_paddr != UINT64_MAX) {
			found = search_segment(&segment, &copies);
		}
	}
	CHECK(copies == 1 && secret_is_at(found));
	return found;
}

/* Submits secret + 0, so the secret is first an operand and then the result. */
static void submit_secret(int fd)
{
	static slot_image image;
	struct fpgaecc_ioc_job job = {
		.operands = (uintptr_t)image,
		.opcode = FPGAECC_HW_OP_MOD_ADD,
		.size = { 32 * SECRET_WORDS },
		.words = { [FPGAECC_BLOCK_MODULUS] = SECRET_WORDS,
			   [FPGAECC_BLOCK_INPUT] = SECRET_WORDS,
			   [FPGAECC_BLOCK_RESULT] = SECRET_WORDS },
	};

	for (uint32_t i = 0; i < SECRET_WORDS; i++) {
		secret[i] = factor_of((uint64_t)getpid() * SECRET_WORDS + i);
		image[FPGAECC_BLOCK_MODULUS][i] = UINT32_MAX;
		image[FPGAECC_BLOCK_INPUT][i] = secret[i];
	}
	CHECK(ioctl(fd, FPGAECC_IOC_SUBMIT, &job) == 0);
}

static void operands_go_when_the_job_ends(void)
{
	const int fd = open_node();

	FAULT("overrun");
	submit_secret(fd);
	FAULT("none");
	const off_t place = find_secret();
	(void)cancel(fd, 0);
	CHECK(events(fd, POLLIN, HANG_SECONDS) && !secret_is_at(place));
}

static off_t await_result(int fd)
{
	submit_secret(fd);
	CHECK(events(fd, POLLIN, HANG_SECONDS));
	return find_secret();
}

static void results_go_when_collected(void)
{
	const int fd = open_node();
	const off_t place = await_result(fd);
	const struct fpgaecc_ioc_outcome outcome = collect(fd);

	CHECK(memcmp(outcome.results, secret, sizeof secret) == 0 && !secret_is_at(place));
}

static void results_go_when_the_file_closes(void)
{
	const int fd = open_node();
	const off_t place = await_result(fd);

	close(fd);
	CHECK(!secret_is_at(place));
}

static void stored_key_goes_when_deleted(void)
{
	struct fpgaecc_ioc_key key = {
		FPGAECC_IOC_KEY_EC, FPGAECC_IOC_USE_SIGN, "P-256", { 65, 0, 32 }, { 4 }
	};
	const size_t len = 65 + 32;

	for (uint32_t i = 0; i < SECRET_WORDS; i++) {
		secret[i] = factor_of((uint64_t)getpid() * SECRET_WORDS + i);
	}
	memcpy(key.data + len - sizeof secret, secret, sizeof secret);
	const long id =
		syscall(SYS_add_key, FPGAECC_IOC_KEY_TYPE, "wiped", &key,
			offsetof(struct fpgaecc_ioc_key, data) + len, KEY_SPEC_THREAD_KEYRING);
	const off_t place = find_secret();

	CHECK(syscall(SYS_keyctl, KEYCTL_REVOKE, id) == 0 && !secret_is_at(place));
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "operands-go-when-the-job-ends", operands_go_when_the_job_ends },
		{ "results-go-when-collected", results_go_when_collected },
		{ "results-go-when-the-file-closes", results_go_when_the_file_closes },
		{ "stored-key-goes-when-deleted", stored_key_goes_when_deleted },
	};

	(void)argc;
	return run_scenarios(scenarios, COUNT(scenarios), argv);
}
