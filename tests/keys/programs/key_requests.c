/* SPDX-License-Identifier: MIT */
/* Usage: key_requests [SCENARIO...]. The driver's own interface, with test_board.py's keys. */
#define _GNU_SOURCE
#include <grp.h>
#include <linux/keyctl.h>
#include <sys/syscall.h>

#include "../../driver/programs/rig.h"
#include "description.h"

#define NOBODY 65534
#define VIEW_AND_SETATTR 0x210000 /* for the owner */
#define MASKING "/sys/module/fpgaecc/parameters/masked"

static int fd;
static const uint8_t digest[32] = { 1, 2, 3 };

static struct fpgaecc_ioc_job job_for(const char *name, uint8_t opcode)
{
	struct fpgaecc_ioc_open_key request = { 0 };

	fd = fd ? fd : open_node();
	snprintf(request.name, sizeof request.name, "%s", name);
	const int key_fd = ioctl(fd, FPGAECC_IOC_OPEN_KEY, &request);
	CHECK(key_fd >= 0 && fcntl(key_fd, F_GETFD) == FD_CLOEXEC);
	return (struct fpgaecc_ioc_job){ .operands = (uintptr_t)digest,
					 .opcode = opcode,
					 .key = request.opened.id,
					 .key_fd = key_fd,
					 .input_len = sizeof digest };
}

static bool works(struct fpgaecc_ioc_job job)
{
	return run_job(fd, job).status == FPGAECC_HW_STATUS_OK;
}

static bool is_rejected(struct fpgaecc_ioc_job job, int error)
{
	return FAILS(ioctl(fd, FPGAECC_IOC_RUN, &(struct fpgaecc_ioc_run){ .job = job }), error) &&
	       FAILS(ioctl(fd, FPGAECC_IOC_SUBMIT, &job), error);
}

static void shell(const char *command)
{
	CHECK(system(command) == 0); /* NOLINT(cert-env33-c): a constant */
}

/* Every bit between the opcode and the key, and the reserved word, apart from MASKED. */
static void caller_sets_no_part_of_the_command(void)
{
	const struct fpgaecc_ioc_job good = job_for("ec", FPGAECC_IOC_ECDSA);
	const size_t first = offsetof(struct fpgaecc_ioc_job, flags);
	const long long before = COUNTER("user_jobs");
	struct fpgaecc_ioc_job job;

	for (size_t bit = 8 * first; bit < 8 * offsetof(struct fpgaecc_ioc_job, key); bit++) {
		job = good;
		((uint8_t *)&job)[bit / 8] ^= 1U << bit % 8;
		CHECK(job.flags == FPGAECC_HW_FLAG(MASKED) || is_rejected(job, EINVAL));
	}
	job = good;
	job.reserved[0] = 1;
	CHECK(is_rejected(job, EINVAL));
	job = good;
	job.input_len = FPGAECC_IOC_MAX_INPUT + 1;
	CHECK(is_rejected(job, EINVAL));
	job = good;
	job.operands = 0;
	CHECK(is_rejected(job, EFAULT));
	CHECK(is_rejected(job_for("derive", FPGAECC_IOC_ECDH), EINVAL));
	CHECK(is_rejected(job_for("rsa-both", FPGAECC_IOC_RSA), EINVAL));
	CHECK(COUNTER("user_jobs") == before && works(good));
}

static void no_other_operation_takes_a_key(void)
{
	static const struct {
		const char *name;
		uint32_t allowed; /* a bit for each opcode */
	} keys[] = {
		{ .name = "ec", 1U << FPGAECC_IOC_ECDSA },
		{ .name = "derive", 1U << FPGAECC_IOC_ECDH | 1U << FPGAECC_IOC_COFACTOR_ECDH },
		{ .name = "rsa-both", 1U << FPGAECC_IOC_RSA },
		{ .name = "ed", 1U << FPGAECC_IOC_ED25519 | 1U << FPGAECC_IOC_ED25519PH },
	};

	for (size_t i = 0; i < COUNT(keys); i++) {
		struct fpgaecc_ioc_job job = job_for(keys[i].name, 0);

		do {
			CHECK((job.opcode < 32 && keys[i].allowed >> job.opcode & 1) ||
			      is_rejected(job, EOPNOTSUPP));
		} while (++job.opcode != 0);
	}
}

static void only_a_stored_key_can_be_named(void)
{
	struct fpgaecc_ioc_job job = job_for("ec", FPGAECC_IOC_ECDSA);
	struct fpgaecc_ioc_open_key request = { 0 };

	for (job.key = KEY_SPEC_REQUESTOR_KEYRING; job.key < 0; job.key++) {
		CHECK(is_rejected(job, ENOKEY));
	}
	job.key = (int32_t)syscall(SYS_add_key, "user", "other", digest, sizeof digest,
				   KEY_SPEC_THREAD_KEYRING);
	CHECK(job.key > 0 && is_rejected(job, ENOKEY));
	memset(request.name, 'a', sizeof request.name);
	CHECK(FAILS(ioctl(fd, FPGAECC_IOC_OPEN_KEY, &request), EINVAL));
	CHECK(FAILS(ioctl(fd, FPGAECC_IOC_OPEN_KEY, NULL), EFAULT));
}

static void caller_cannot_turn_masking_off(void)
{
	struct fpgaecc_ioc_job job = job_for("ec", FPGAECC_IOC_ECDSA);
	const uint32_t plain = run_job(fd, job).cycles;

	shell("echo 1 >" MASKING);
	const uint32_t forced = run_job(fd, job).cycles;
	shell("echo 0 >" MASKING);
	job.flags = FPGAECC_HW_FLAG(MASKED);
	CHECK(forced > plain && run_job(fd, job).cycles == forced);
}

/* As a server's worker: the device and one key were opened by root. */
static void open_key_serves_a_worker_and_no_other_key_does(void)
{
	const struct fpgaecc_ioc_job job = job_for("ec", FPGAECC_IOC_ECDSA);
	struct fpgaecc_ioc_job other = job_for("binary", FPGAECC_IOC_ECDSA);
	struct fpgaecc_ioc_open_key request = { .name = "ec" };
	char byte;

	close(other.key_fd);
	other.key_fd = job.key_fd;
	CHECK(setgroups(0, NULL) == 0 && setgid(NOBODY) == 0 && setuid(NOBODY) == 0);
	CHECK(works(job) && is_rejected(other, EKEYREJECTED));
	CHECK(FAILS(ioctl(fd, FPGAECC_IOC_OPEN_KEY, &request), EKEYREJECTED));
	CHECK(FAILS(read(job.key_fd, &byte, 1), EINVAL));
	close(job.key_fd);
	CHECK(is_rejected(job, EKEYREJECTED));
}

static void open_key_outlives_its_name_but_not_its_permission_or_deletion(void)
{
	shell("fpgaecc key import changing ec.pem");
	const struct fpgaecc_ioc_job old = job_for("changing", FPGAECC_IOC_ECDSA);
	shell("fpgaecc key import --replace changing ec.pem");
	const struct fpgaecc_ioc_job new = job_for("changing", FPGAECC_IOC_ECDSA);

	CHECK(old.key != new.key &&works(old) && works(new));
	CHECK(syscall(SYS_keyctl, KEYCTL_SETPERM, old.key, VIEW_AND_SETATTR) == 0 &&
	      is_rejected(old, EKEYREJECTED));
	CHECK(ioctl(fd, FPGAECC_IOC_SUBMIT, &new) == 0);
	shell("fpgaecc key delete changing");
	CHECK(is_rejected(old, ENOKEY) && is_rejected(new, ENOKEY) &&
	      is_failure(collect(fd), 0, ENOKEY));
}

/* With the same nonce and another challenge, two signatures would give the key away. */
static void message_cannot_change_under_a_signature(void)
{
	static uint8_t message[FPGAECC_IOC_MAX_INPUT];
	struct fpgaecc_ioc_job job = job_for("ed", FPGAECC_IOC_ED25519);

	job.operands = (uintptr_t)message;
	job.input_len = sizeof message;
	const struct fpgaecc_ioc_outcome expected = run_job(fd, job);
	CHECK(ioctl(fd, FPGAECC_IOC_SUBMIT, &job) == 0);
	memset(message, 1, sizeof message);
	const struct fpgaecc_ioc_outcome found = collect(fd);
	CHECK(found.status == FPGAECC_HW_STATUS_OK &&
	      memcmp(found.results, expected.results, sizeof found.results) == 0);

	for (job.input_len = 0; job.input_len <= message[0]; job.input_len++) {
		CHECK(is_rejected(job, EINVAL));
	}
	job.opcode = FPGAECC_IOC_ED25519PH;
	CHECK(is_rejected(job, ERANGE));
}

static void driver_retries_a_failed_job(void)
{
	const struct fpgaecc_ioc_job job = job_for("ec", FPGAECC_IOC_ECDSA);
	const long long before = COUNTER("user_jobs");

	FAULT("fail-check");
	const struct fpgaecc_ioc_outcome outcome = run_job(fd, job);
	FAULT("none");
	CHECK(outcome.status == FPGAECC_HW_STATUS_CHECK_FAILED &&
	      all_zero(outcome.results, sizeof outcome.results));
	CHECK(COUNTER("user_jobs") == before + 2);
}

static void pending_jobs_can_be_cancelled_closed_and_unbound(void)
{
	struct fpgaecc_ioc_job job = job_for("ec", FPGAECC_IOC_ECDSA);
	const int closed = open_node();

	FAULT("overrun");
	for (job.id = 1; job.id <= 2; job.id++) {
		CHECK(ioctl(fd, FPGAECC_IOC_SUBMIT, &job) == 0 &&
		      ioctl(closed, FPGAECC_IOC_SUBMIT, &job) == 0);
	}
	CHECK(cancel(fd, 1) == 0 && is_failure(collect(fd), 1, ECANCELED));
	close(closed);
	unbind_device();
	CHECK(is_failure(collect(fd), 2, ENODEV));
	FAULT("none");
	bind_device();
	fd = open_node();
	CHECK(works(job));
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "command", caller_sets_no_part_of_the_command },
		{ "operations", no_other_operation_takes_a_key },
		{ "naming", only_a_stored_key_can_be_named },
		{ "masking", caller_cannot_turn_masking_off },
		{ "worker", open_key_serves_a_worker_and_no_other_key_does },
		{ "lifetime", open_key_outlives_its_name_but_not_its_permission_or_deletion },
		{ "message", message_cannot_change_under_a_signature },
		{ "retry", driver_retries_a_failed_job },
		{ "pending", pending_jobs_can_be_cancelled_closed_and_unbound },
	};

	(void)argc;
	return run_scenarios(scenarios, COUNT(scenarios), argv);
}
