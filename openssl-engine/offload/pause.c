/* SPDX-License-Identifier: MIT */
/*
 * Each wait context gets one eventfd, and keeps it until it is freed: HAProxy goes on watching a
 * descriptor after its job has ended. The library adds 1 for each job that ends, and that job takes
 * the 1 away, so several jobs may share a context. A connection that nobody resumes wakes no other.
 *
 * A program learns of the descriptor when a job pauses. If the operation ends without that, it is
 * taken back: HAProxy aborts when it finds one that it was never told of.
 */
#include "pause.h"

#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <openssl/async.h>
#include <openssl/crypto.h>

/*
 * Under ASYNC_block_pause(), ASYNC_pause_job() returns at once, and nothing tells that from a
 * program that resumes the job too early. After this many such returns the job blocks.
 */
enum {
	MAX_EARLY_RESUMES = 64
};

typedef struct waiter {
	ASYNC_WAIT_CTX *context;
	int fd;
	bool announced;
	guard *guards; /* of the jobs that use this wait context, newest first */
} waiter;

/* Its address identifies this module's descriptor in a wait context. */
static const char waiter_key;

static void act(const guard *g)
{
	if (g->release != NULL) {
		g->release(g->data);
	} else {
		explicit_bzero(g->data, g->size);
	}
}

static void free_waiter(ASYNC_WAIT_CTX *context, const void *key, OSSL_ASYNC_FD fd, void *data)
{
	waiter *w = data;

	(void)context;
	(void)key;
	for (const guard *g = w->guards; g != NULL; g = g->next) {
		act(g);
	}
	close(fd);
	free(w);
}

static waiter *add_waiter(ASYNC_WAIT_CTX *context)
{
	waiter *w = malloc(sizeof *w);

	if (w == NULL) {
		return NULL;
	}
	*w = (waiter){ .context = context,
		       .fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK | EFD_SEMAPHORE) };
	if (w->fd >= 0 && ASYNC_WAIT_CTX_set_wait_fd(context, &waiter_key, w->fd, w, free_waiter)) {
		return w;
	}
	if (w->fd >= 0) {
		close(w->fd);
	}
	free(w);
	return NULL;
}

/* NULL if the caller cannot pause. */
static waiter *current_waiter(void)
{
	ASYNC_JOB *job = ASYNC_get_current_job();
	ASYNC_WAIT_CTX *context = job != NULL ? ASYNC_get_wait_ctx(job) : NULL;
	OSSL_ASYNC_FD fd = -1;
	void *w = NULL;

	if (context == NULL) {
		return NULL;
	}
	return ASYNC_WAIT_CTX_get_fd(context, &waiter_key, &fd, &w) ? w : add_waiter(context);
}

static void enlist(guard *g)
{
	waiter *w = current_waiter();

	if (w != NULL) {
		g->waiter = w;
		g->next = w->guards;
		w->guards = g;
	}
}

void guard_secret(guard *g, void *data, size_t size)
{
	*g = (guard){ .data = data, .size = size };
	enlist(g);
}

void guard_resource(guard *g, void (*release)(void *), void *data)
{
	*g = (guard){ .release = release, .data = data };
	enlist(g);
}

void guard_end(guard *g)
{
	waiter *w = g->waiter;

	act(g);
	if (w == NULL) {
		return;
	}
	guard **link = &w->guards;

	while (*link != g) {
		link = &(*link)->next;
	}
	*link = g->next;
	if (w->guards == NULL && !w->announced &&
	    ASYNC_WAIT_CTX_clear_fd(w->context, &waiter_key)) {
		free_waiter(w->context, &waiter_key, w->fd, w);
	}
}

bool pause_is_possible(void)
{
	return ASYNC_get_current_job() != NULL;
}

static void free_job(void *job)
{
	fpgaecc_job_free(job);
}

/* A real pause empties the wait context's list of new descriptors. */
static bool pause_once(waiter *w)
{
	size_t added = 0;
	size_t removed = 0;
	const bool ok = ASYNC_pause_job();

	w->announced = w->announced ||
		       (ASYNC_WAIT_CTX_get_changed_fds(w->context, NULL, &added, NULL, &removed) &&
			added == 0);
	return ok;
}

fpgaecc_status pause_for(fpgaecc_job *job)
{
	waiter *w = current_waiter();
	const bool notifies = w != NULL && fpgaecc_job_notify(job, w->fd) == FPGAECC_OK;
	eventfd_t one = 0;
	guard job_guard;

	guard_resource(&job_guard, free_job, job);
	for (int resumes = 0; notifies && resumes < MAX_EARLY_RESUMES && pause_once(w) &&
			      fpgaecc_job_poll(job) == FPGAECC_PENDING;
	     resumes++) {
	}
	const fpgaecc_status status = fpgaecc_job_wait(job);

	/* In a forked child the library adds nothing, and the count is the parent's. */
	if (notifies && status != FPGAECC_ERR_FORKED) {
		(void)eventfd_read(w->fd, &one);
	}
	guard_end(&job_guard);
	return status;
}
