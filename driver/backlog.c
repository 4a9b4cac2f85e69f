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

void fpgaecc_backlog_init(struct fpgaecc_backlog *backlog, unsigned int slow_limit)
{
	*backlog = (struct fpgaecc_backlog){ .slow_limit = slow_limit };
	INIT_LIST_HEAD(&backlog->clients[false]);
	INIT_LIST_HEAD(&backlog->clients[true]);
}

void fpgaecc_backlog_add(struct fpgaecc_backlog *backlog, struct fpgaecc_client *client,
			 struct fpgaecc_request *req)
{
	if (list_empty(&client->waiting))
		list_add_tail(&client->node,
			      &backlog->clients[fpgaecc_hw_is_slow(&req->job.command)]);
	list_add_tail(&req->node, &client->waiting);
	req->client = client;
	req->waiting = true;
	req->counts_as_slow = false;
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

static struct fpgaecc_client *neediest(struct list_head *clients)
{
	struct fpgaecc_client *client, *best = NULL;

	/* Few clients can hold a slot, so the search ends early however many wait. */
	list_for_each_entry(client, clients, node) {
		if (client->taken >= client->limit)
			continue;
		if (!best || client->taken < best->taken)
			best = client;
		if (!best->taken)
			break;
	}
	return best;
}

struct fpgaecc_request *fpgaecc_backlog_take(struct fpgaecc_backlog *backlog)
{
	struct fpgaecc_client *quick = neediest(&backlog->clients[false]);
	struct fpgaecc_client *slow = neediest(&backlog->clients[true]);
	struct fpgaecc_client *best = quick;
	struct fpgaecc_request *req;

	if (slow && backlog->slow_taken < backlog->slow_limit &&
	    (!quick || slow->taken + backlog->slow_went_last <= quick->taken))
		best = slow;
	if (!best)
		return NULL;

	req = list_first_entry(&best->waiting, struct fpgaecc_request, node);
	req->counts_as_slow = best == slow;
	backlog->slow_taken += req->counts_as_slow;
	backlog->slow_went_last = req->counts_as_slow;
	list_move_tail(&best->node, &backlog->clients[req->counts_as_slow]);
	fpgaecc_backlog_withdraw(req);
	return req;
}

void fpgaecc_backlog_retire(struct fpgaecc_backlog *backlog, struct fpgaecc_request *req)
{
	req->client->taken--;
	backlog->slow_taken -= req->counts_as_slow;
	WRITE_ONCE(backlog->load, backlog->load - 1);
}
