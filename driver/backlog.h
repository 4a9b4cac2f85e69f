/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The requests that wait for a slot, and whose turn it is. The caller locks. */
#ifndef FPGAECC_BACKLOG_H
#define FPGAECC_BACKLOG_H

#include "fpgaecc.h"

/**
 * struct fpgaecc_client - one share of a device, for an open file or the kernel
 * @waiting: its requests, oldest first. They are all quick or all slow.
 * @node: in a list of &fpgaecc_backlog.clients while @waiting is not empty
 * @taken: its requests that have left @waiting and have not been retired
 * @limit: the most slots that it may hold; at first, any number
 * @kernel: it is the kernel's own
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
 * @clients: those with quick requests waiting, and those with slow ones; in each
 *	list, the one served longest ago first
 * @load: requests that were added and have not been retired
 * @slow_taken: slow ones among them that have been given a slot
 * @slow_limit: the most of those that there may be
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
 * Takes the oldest request of the client that holds the fewest slots, and may hold more.
 * Slow requests are passed over while the device has its fill of them.
 */
struct fpgaecc_request *fpgaecc_backlog_take(struct fpgaecc_backlog *backlog);

/* Takes a request out of turn. Returns false if it is not waiting. */
bool fpgaecc_backlog_withdraw(struct fpgaecc_request *req);

/* Ends the accounting of a request that was taken. */
void fpgaecc_backlog_retire(struct fpgaecc_backlog *backlog, struct fpgaecc_request *req);

#endif
