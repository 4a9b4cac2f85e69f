// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Counting the slots that a client holds, and not the jobs that it has had,
 * shares out time: a client with long jobs cannot crowd out one with short ones.
 */
#include <linux/limits.h>

#include "backlog.h"

void fpgaecc_client_init(struct fpgaecc_client *client)
{
	INIT_LIST_HEAD(&client->waiting);
	client->taken = 0;
	client->limit = UINT_MAX;
	client->kernel = false;
}

void fpgaecc_backlog_init(struct fpgaecc_backlog *backlog)
{
	INIT_LIST_HEAD(&backlog->clients);
	backlog->load = 0;
}

void fpgaecc_backlog_add(struct fpgaecc_backlog *backlog, struct fpgaecc_client *client,
			 struct fpgaecc_request *req)
{
	if (list_empty(&client->waiting))
		list_add_tail(&client->node, &backlog->clients);
	list_add_tail(&req->node, &client->waiting);
	req->client = client;
	req->waiting = true;
	WRITE_ONCE(backlog->load, backlog->load + 1);
}

bool fpgaecc_backlog_withdraw(struct fpgaecc_request *req)
{
	struct fpgaecc_client *client = req->client;

	if (!req->waiting)
		return false;

	req->waiting = false;
	list_del(&req->node);
	client->taken++;
	if (list_empty(&client->waiting))
		list_del(&client->node);
	return true;
}

struct fpgaecc_request *fpgaecc_backlog_take(struct fpgaecc_backlog *backlog)
{
	struct fpgaecc_client *client, *best = NULL;
	struct fpgaecc_request *req;

	/* Few clients can hold a slot, so the search ends early however many wait. */
	list_for_each_entry(client, &backlog->clients, node) {
		if (client->taken >= client->limit)
			continue;
		if (!best || client->taken < best->taken)
			best = client;
		if (!best->taken)
			break;
	}
	if (!best)
		return NULL;

	list_move_tail(&best->node, &backlog->clients);
	req = list_first_entry(&best->waiting, struct fpgaecc_request, node);
	fpgaecc_backlog_withdraw(req);
	return req;
}

void fpgaecc_backlog_retire(struct fpgaecc_backlog *backlog, struct fpgaecc_request *req)
{
	req->client->taken--;
	WRITE_ONCE(backlog->load, backlog->load - 1);
}
