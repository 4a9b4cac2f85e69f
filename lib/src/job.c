/* SPDX-License-Identifier: MIT */
#include "job.h"

#include <stdlib.h>
#include <string.h>

#include "random.h"
#include "secret_memory.h"

_Static_assert(sizeof(fpgaecc_job) + FPGAECC_HW_LONG_BYTES <= MAX_SECRET_BYTES, "the largest");

static size_t size_of(bool is_long)
{
	return sizeof(fpgaecc_job) + (is_long ? FPGAECC_HW_LONG_BYTES : 0);
}

fpgaecc_job *fpgaecc_job_create(fpgaecc_device *device,
				const struct fpgaecc_hw_description *description, uint8_t flags,
				bool is_long)
{
	fpgaecc_job *job = fpgaecc_secret_alloc(size_of(is_long));

	if (job) {
		memset(job, 0, offsetof(fpgaecc_job, hw));
		job->device = device;
		job->outcome = FPGAECC_PENDING;
		job->notify_fd = -1;
		fpgaecc_hw_begin(&job->hw, description, &fpgaecc_system_random, flags);
		if (is_long) {
			fpgaecc_hw_lengthen(&job->hw, job->room);
		}
	}
	return job;
}

fpgaecc_status fpgaecc_job_deliver(fpgaecc_job *job)
{
	for (size_t i = 0; i < job->output_count; i++) {
		const struct output *output = &job->output[i];

		output->get(&job->hw, output->block, output->buffer, output->len);
	}
	if (job->x25519_key_output) {
		memcpy(job->x25519_key_output, job->x25519_key, sizeof job->x25519_key);
	}
	if (job->key_output) {
		*job->key_output = job->key;
		job->key = NULL;
	}
	return job->sequel.finish ? job->sequel.finish(job) : FPGAECC_OK;
}

void fpgaecc_job_wipe(fpgaecc_job *job)
{
	fpgaecc_hw_wipe(&job->hw);
	fpgaecc_hw_erase(job->x25519_key, sizeof job->x25519_key);
	fpgaecc_ec_key_free(job->key);
	job->key = NULL;
	if (job->sequel.secret) {
		fpgaecc_hw_erase(job->sequel.secret, job->sequel.secret_size);
		fpgaecc_secret_free(job->sequel.secret, job->sequel.secret_size);
		free(job->sequel.copy);
		job->sequel.secret = NULL;
	}
}

void fpgaecc_job_dispose(fpgaecc_job *job)
{
	fpgaecc_job_wipe(job);
	fpgaecc_key_file_release(job->stored.key);
	free(job->stored.input);
	fpgaecc_secret_free(job, size_of(job->hw.data != job->hw.page));
}
