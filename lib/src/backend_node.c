/* SPDX-License-Identifier: MIT */
/* Runs jobs through the kernel driver, which gives out slots, keeps time and recovers. */
#include <errno.h>
#include <linux/fpgaecc.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#include "backend.h"
#include "job.h"
#include "node.h"
#include "status.h"

/* The longest single wait, and so how long another thread's new job can be held up. */
#define WAIT_NANOSECONDS 250000

struct node_backend {
	struct backend base;
	struct node node;

	/* By the id that the driver was given. */
	struct fpgaecc_hw_job *started[FPGAECC_REG_SLOT_COUNT];
	uint32_t busy;		      /* a bit for each of them */
	struct connection connection; /* the one that they were submitted on */
	unsigned more_blocks;	      /* enough for any of their outcomes */
	struct fpgaecc_hw_job *ended[FPGAECC_REG_SLOT_COUNT];
	size_t ended_count;

	uint64_t first_resets;
};

/* A request that ends in an outcome, with room for the longest. */
union exchange {
	struct fpgaecc_ioc_run run;
	struct fpgaecc_ioc_collect collect;
	uint8_t room[sizeof(struct fpgaecc_ioc_run) + FPGAECC_HW_LONG_BYTES];
};

static struct node_backend *from_base(struct backend *backend)
{
	return (struct node_backend *)backend;
}

/*
 * Makes a request that holds *token, again on a new connection if the first is found lost. Leaves
 * the one that it used in *connection.
 */
static fpgaecc_status request(struct node_backend *self, struct connection *connection,
			      unsigned long number, void *argument, __u64 *token)
{
	for (bool retried = false;; retried = true) {
		fpgaecc_status status = fpgaecc_node_connect(&self->node, connection);
		if (status != FPGAECC_OK) {
			return status;
		}
		*token = connection->token;
		int error = fpgaecc_node_request(*connection, number, argument);
		if (!fpgaecc_node_lost(&self->node, *connection, error) || retried) {
			return fpgaecc_node_status(error);
		}
	}
}

static fpgaecc_status node_open_key(struct backend *backend, int *fd,
				    struct fpgaecc_ioc_open_key *key)
{
	struct node *node = &from_base(backend)->node;
	struct connection connection;

	fpgaecc_node_refresh(node);
	fpgaecc_status status = fpgaecc_node_connect(node, &connection);
	if (status != FPGAECC_OK) {
		return status;
	}
	key->token = connection.token;
	*fd = ioctl(connection.fd, FPGAECC_IOC_OPEN_KEY, key);
	/* An older driver does not know the request. */
	return *fd >= 0		 ? FPGAECC_OK
	       : errno == EINVAL ? FPGAECC_ERR_NO_DRIVER
				 : fpgaecc_node_status(errno);
}

static struct fpgaecc_ioc_job describe_with_key(const fpgaecc_job *job, uint64_t id)
{
	return (struct fpgaecc_ioc_job){
		.id = id,
		.operands = (uintptr_t)job->stored.input,
		.opcode = job->stored.opcode,
		.flags = job->hw.command.flags & FPGAECC_HW_FLAG(MASKED),
		.key = job->stored.key->id,
		.key_fd = job->stored.key->fd,
		.input_len = job->stored.input_len,
	};
}

/* `words` lasts as long as the description. */
static struct fpgaecc_ioc_job describe(struct fpgaecc_hw_job *job, uint64_t id,
				       uint8_t words[FPGAECC_HW_LONG_BLOCKS])
{
	if (owner_of(job)->stored.key) {
		return describe_with_key(owner_of(job), id);
	}
	const struct fpgaecc_hw_command *command = &job->command;
	struct fpgaecc_ioc_job described = {
		.id = id,
		.operands = (uintptr_t)job->data,
		.opcode = command->opcode,
		.flags = command->flags,
		.curve = command->curve,
	};

	memset(words, 0, FPGAECC_HW_LONG_BLOCKS);
	for (uint64_t spans = job->spans; spans;) {
		unsigned block = fpgaecc_hw_take_lowest(&spans);
		unsigned left = job->words[block];

		for (; left > UINT8_MAX; left -= FPGAECC_HW_BLOCK_WORDS) {
			words[block++] = FPGAECC_HW_BLOCK_WORDS;
		}
		words[block] = (uint8_t)left;
	}
	memcpy(described.size, command->size, sizeof described.size);
	memcpy(described.words, words, sizeof described.words);
	if (fpgaecc_hw_blocks(job) > FPGAECC_IOC_BLOCKS) {
		described.first_result = job->first_result;
		described.upper_words = (uintptr_t)&words[FPGAECC_IOC_BLOCKS];
	}
	return described;
}

/* How many blocks longer than usual the job's outcome is. */
static unsigned more_blocks(const struct fpgaecc_hw_job *job)
{
	const unsigned usual = FPGAECC_IOC_RESULT_WORDS / FPGAECC_IOC_BLOCK_WORDS;
	const unsigned needed = fpgaecc_hw_result_blocks(job);

	return needed > usual ? needed - usual : 0;
}

static void set_failure(struct fpgaecc_hw_job *job, fpgaecc_status status)
{
	job->status = core_status_of(status);
}

/* Moves the outcome, `more` blocks longer than usual, into the job. Leaves no copy behind. */
static void take_outcome(struct fpgaecc_hw_job *job, struct fpgaecc_ioc_outcome *outcome,
			 size_t more)
{
	uint8_t *results = (uint8_t *)outcome + offsetof(struct fpgaecc_ioc_outcome, results);

	if (outcome->error) {
		set_failure(job, fpgaecc_node_status((int)outcome->error));
		return;
	}
	job->code = (uint8_t)outcome->status;
	job->status = job->code;
	job->cycles = outcome->cycles;
	for (uint64_t left = fpgaecc_hw_results(job); left;) {
		const size_t block = fpgaecc_hw_take_lowest(&left);

		memcpy(&job->data[block * FPGAECC_HW_BLOCK_WORDS],
		       results + (block - job->first_result) * FPGAECC_BLOCK_BYTES,
		       sizeof job->data[0] * job->words[block]);
	}
	/* Whole, since a job that was cancelled meanwhile no longer says where its results are. */
	explicit_bzero(results, sizeof outcome->results + more * FPGAECC_BLOCK_BYTES);
}

static void node_run(struct backend *backend, struct fpgaecc_hw_job *job)
{
	const unsigned more = more_blocks(job);
	uint8_t words[FPGAECC_HW_LONG_BLOCKS];
	union exchange exchange;
	struct connection connection;

	exchange.run = (struct fpgaecc_ioc_run){ .job = describe(job, 0, words) };
	fpgaecc_status status =
		request(from_base(backend), &connection, FPGAECC_IOC_LONGER(FPGAECC_IOC_RUN, more),
			&exchange, &exchange.run.job.token);
	if (status == FPGAECC_OK) {
		take_outcome(job, &exchange.run.outcome, more);
	} else {
		set_failure(job, status);
	}
}

static void node_refresh(struct backend *backend)
{
	fpgaecc_node_refresh(&from_base(backend)->node);
}

static void end(struct node_backend *self, uint32_t id)
{
	self->ended[self->ended_count++] = self->started[id];
	self->busy &= ~(1U << id);
}

static void fail_started(struct node_backend *self, fpgaecc_status status)
{
	while (self->busy) {
		uint32_t id = (uint32_t)__builtin_ctz(self->busy);

		set_failure(self->started[id], status);
		end(self, id);
	}
}

static void node_start(struct backend *backend, struct fpgaecc_hw_job *job)
{
	struct node_backend *self = from_base(backend);
	const uint32_t id = (uint32_t)__builtin_ctz(~self->busy);
	const unsigned more = more_blocks(job);
	uint8_t words[FPGAECC_HW_LONG_BLOCKS];
	struct fpgaecc_ioc_job described = describe(job, id, words);
	struct connection connection;
	fpgaecc_status status =
		request(self, &connection, FPGAECC_IOC_SUBMIT, &described, &described.token);

	if (connection.token != self->connection.token) {
		fail_started(self, FPGAECC_ERR_ABORTED);
		self->connection = connection;
	}
	if (!self->busy || more > self->more_blocks) {
		self->more_blocks = more;
	}
	self->started[id] = job;
	self->busy |= 1U << id;
	if (status != FPGAECC_OK) {
		set_failure(job, status);
		end(self, id);
	}
}

static void node_cancel(struct backend *backend, const struct fpgaecc_hw_job *job)
{
	struct node_backend *self = from_base(backend);

	for (uint32_t mask = self->busy; mask; mask &= mask - 1) {
		struct fpgaecc_ioc_cancel cancel = { self->connection.token,
						     (uint32_t)__builtin_ctz(mask) };

		if (self->started[cancel.id] == job) {
			/* However this fails, advance() will find the job ended. */
			(void)fpgaecc_node_request(self->connection, FPGAECC_IOC_CANCEL, &cancel);
		}
	}
}

static void node_advance(struct backend *backend, bool block)
{
	struct node_backend *self = from_base(backend);

	if (self->busy && block) {
		struct pollfd ready = { .fd = self->connection.fd, .events = POLLIN };

		(void)ppoll(&ready, 1, &(struct timespec){ .tv_nsec = WAIT_NANOSECONDS }, NULL);
	}
	while (self->busy) {
		const unsigned long number =
			FPGAECC_IOC_LONGER(FPGAECC_IOC_COLLECT, self->more_blocks);
		union exchange exchange;

		exchange.collect = (struct fpgaecc_ioc_collect){ .token = self->connection.token };
		int error = fpgaecc_node_request(self->connection, number, &exchange);
		const uint64_t id = exchange.collect.outcome.id;

		if (error == EAGAIN) {
			return;
		}
		if (error || id >= FPGAECC_REG_SLOT_COUNT || !(self->busy & 1U << id)) {
			/* The ids are used again, so no late outcome may come from this file. */
			explicit_bzero(&exchange, sizeof exchange);
			(void)fpgaecc_node_lost(&self->node, self->connection, EBADF);
			fail_started(self,
				     error == ENODEV ? FPGAECC_ERR_NO_DEVICE : FPGAECC_ERR_ABORTED);
			return;
		}
		take_outcome(self->started[id], &exchange.collect.outcome, self->more_blocks);
		end(self, (uint32_t)id);
	}
}

static struct fpgaecc_hw_job *node_collect(struct backend *backend)
{
	struct node_backend *self = from_base(backend);

	return self->ended_count > 0 ? self->ended[--self->ended_count] : NULL;
}

static fpgaecc_status node_read_counters(struct backend *backend,
					 struct fpgaecc_hw_counters *counters, uint64_t *resets)
{
	struct node_backend *self = from_base(backend);
	struct fpgaecc_ioc_counters device = { 0 };
	struct connection connection;
	fpgaecc_status status =
		request(self, &connection, FPGAECC_IOC_COUNTERS, &device, &device.token);

	/* The driver's count starts again when the device is bound again. */
	if (status == FPGAECC_OK && device.resets < self->first_resets) {
		self->first_resets = 0;
	}
	*resets = device.resets - self->first_resets;
	*counters = (struct fpgaecc_hw_counters){
		.jobs = (uint32_t)device.jobs,
		.accesses = device.accesses,
		.cycles = device.cycles,
		.busy_cycles = device.busy_cycles,
	};
	memcpy(counters->activity, device.activity, sizeof counters->activity);
	return status;
}

/* Makes `resets` count from now, as the library's other counters do. */
static void restart_resets(struct node_backend *self)
{
	struct fpgaecc_ioc_counters device = { .token = self->node.connection.token };

	(void)fpgaecc_node_request(self->node.connection, FPGAECC_IOC_COUNTERS, &device);
	self->first_resets = device.resets;
}

static bool node_forked(struct backend *backend)
{
	struct node_backend *self = from_base(backend);

	self->busy = 0;
	self->ended_count = 0;
	fpgaecc_node_forked(&self->node);
	restart_resets(self);
	return true;
}

static void node_close(struct backend *backend)
{
	struct node_backend *self = from_base(backend);

	fpgaecc_node_close(&self->node);
	free(self);
}

fpgaecc_status fpgaecc_backend_open_node(struct backend **backend, const char *path)
{
	static const struct backend_ops ops = {
		.run = node_run,
		.refresh = node_refresh,
		.open_key = node_open_key,
		.start = node_start,
		.cancel = node_cancel,
		.advance = node_advance,
		.collect = node_collect,
		.read_counters = node_read_counters,
		.forked = node_forked,
		.close = node_close,
	};
	struct node_backend *self = calloc(1, sizeof *self);

	if (!self) {
		return FPGAECC_ERR_NO_MEMORY;
	}
	fpgaecc_status status = fpgaecc_node_open(&self->node, &self->base.description, path);
	if (status != FPGAECC_OK) {
		free(self);
		return status;
	}
	self->base.ops = &ops;
	restart_resets(self);
	*backend = &self->base;
	return FPGAECC_OK;
}
