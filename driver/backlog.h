/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The requests that wait for a slot, and whose turn it is. The caller locks. */
#ifndef FPGAECC_BACKLOG_H
#define FPGAECC_BACKLOG_H

#include "fpgaecc.h"

/**
 * struct fpgaecc_client - one share of a device: an open file, or a kind of kernel job
 * @waiting: its requests, oldest first
 * @node: in &fpgaecc_backlog.clients while @waiting is not empty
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
 * @clients: those with waiting requests, the one served longest ago first
 * @load: requests that were added and have not been retired
 */
struct fpgaecc_backlog {
	struct list_head clients;
	unsigned int load;
};

void fpgaecc_client_init(struct fpgaecc_client *client);
void fpgaecc_backlog_init(struct fpgaecc_backlog *backlog);

void fpgaecc_backlog_add(struct fpgaecc_backlog *backlog, struct fpgaecc_client *client,
			 struct fpgaecc_request *req);

/* Takes the oldest request of the client that holds the fewest slots, and may hold more. */
struct fpgaecc_request *fpgaecc_backlog_take(struct fpgaecc_backlog *backlog);

/* Takes a request out of turn. Returns false if it is not waiting. */
bool fpgaecc_backlog_withdraw(struct fpgaecc_request *req);

/* Ends the accounting of a request that was taken. */
void fpgaecc_backlog_retire(struct fpgaecc_backlog *backlog, struct fpgaecc_request *req);

#endif
