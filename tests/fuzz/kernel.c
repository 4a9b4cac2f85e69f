/* SPDX-License-Identifier: MIT */
/* The functions of the kernel, and of the rest of the module, that the driver's parsers call. */
#include <crypto/algorithm.h>
#include <queue.h>

struct fpgaecc_hw_job last_job;
unsigned int jobs_run;

void *memchr_inv(const void *start, int byte, size_t len)
{
	for (const u8 *next = start; len > 0; next++, len--) {
		if (*next != byte) {
			return (void *)next;
		}
	}
	return NULL;
}

struct fpgaecc_device *fpgaecc_device_find(const struct fpgaecc_hw_command *command)
{
	static struct fpgaecc_device device;

	return &device;
}

void fpgaecc_device_put(struct fpgaecc_device *fdev)
{
}

int fpgaecc_run(struct fpgaecc_device *fdev, struct fpgaecc_request *req)
{
	const size_t results = (size_t)FPGAECC_BLOCK_RESULT * FPGAECC_HW_BLOCK_WORDS;

	last_job = req->job;
	last_job.data = last_job.page;
	jobs_run++;
	memset(&req->job.page[results], 0, sizeof req->job.page - sizeof(uint32_t) * results);
	req->job.code = FPGAECC_HW_STATUS_OK;
	req->job.status = req->job.code;
	fpgaecc_hw_conclude(&req->job);
	return 0;
}

void fpgaecc_alg_describe(const struct fpgaecc_alg *alg, struct crypto_alg *base,
			  size_t context_size)
{
	base->cra_ctxsize = context_size;
}

void fpgaecc_alg_generic_name(const struct fpgaecc_alg *alg, char name[CRYPTO_MAX_ALG_NAME])
{
	name[0] = '\0';
}

void fpgaecc_count_fallback(void)
{
	abort();
}

int fpgaecc_queue_read_counters(struct fpgaecc_queue *queue, struct fpgaecc_hw_counters *counters)
{
	abort();
}

void fpgaecc_queue_read_stats(struct fpgaecc_queue *queue, struct fpgaecc_stats *stats)
{
	abort();
}
