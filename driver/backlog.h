/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Fair scheduling of the requests that wait for a slot. The caller provides the locking. */
#ifndef FPGAECC_BACKLOG_H
#define FPGAECC_BACKLOG_H

#include "fpgaecc.h"

/**
 * struct fpgaecc_client - a unit of fair scheduling, for an open file or the kernel
 * @waiting: its requests, oldest first. They are all quick or all slow.
 * @node: in a list of &fpgaecc_backlog.clients while @waiting is not empty
 * @taken: its requests that have left @waiting and have not been retired
 * @limit: the maximum number of slots that it may hold; unlimited by default
 * @kernel: its requests come from the kernel, not from user space
 */
struct fpgaecc_client {
	struct list_head waiting;
	struct list_head node;
	unsigned int taken;
	unsigned int limit;
	bool kernel;
};

/**
 * struct fpgaecc_backlog - the waiting requests of one device
 * @clients: the clients with quick requests waiting, and those with slow ones. Each
 *	list has the least recently served first.
 * @load: requests that were added and have not been retired
 * @slow_taken: slow requests that have been given a slot and have not been retired
 * @slow_limit: the maximum for @slow_taken
 * @slow_went_last: the last request to be given a slot was slow
 */
struct fpgaecc_backlog {
	struct list_head clients[2];
	unsigned int load;
	unsigned int slow_taken;
	unsigned int slow_limit;
	bool slow_went_last;
};

void fpgaecc_client_init(struct fpgaecc_client *client);
void fpgaecc_backlog_init(struct fpgaecc_backlog *backlog, unsigned int slow_limit);

void fpgaecc_backlog_add(struct fpgaecc_backlog *backlog, struct fpgaecc_client *client,
			 struct fpgaecc_request *req);

/*
 * Takes the oldest request of the client that holds the fewest slots and is below its
 * limit. Skips slow requests while @slow_limit is reached. Returns NULL if none can start.
 */
struct fpgaecc_request *fpgaecc_backlog_take(struct fpgaecc_backlog *backlog);

/* Takes a given request, wherever it is in the queue. Returns false if it is not waiting. */
bool fpgaecc_backlog_withdraw(struct fpgaecc_request *req);

/* Ends the accounting of a request that was taken. */
void fpgaecc_backlog_retire(struct fpgaecc_backlog *backlog, struct fpgaecc_request *req);

#endif
