/* SPDX-License-Identifier: MIT */
/* Keeps the driver's device node open. Any thread may call these, except open and close. */
#ifndef FPGAECC_NODE_H
#define FPGAECC_NODE_H

#include <pthread.h>
#include <stdbool.h>

#include "core/description.h"
#include "fpgaecc.h"

/*
 * An open file of the driver. The program may close or replace the descriptor at any time, so every
 * request carries the token, which no other file accepts.
 */
struct connection {
	int fd; /* -1 if there is none */
	uint64_t token;
};

struct node {
	char *path;
	const struct fpgaecc_hw_description *_Atomic *description;
	pthread_mutex_t lock; /* guards the rest */
	struct connection connection;
	struct bitstream *seen; /* a list of the distinct descriptions seen so far */
};

/* `node` must be zeroed. *description is updated whenever the path is opened or reopened. */
FPGAECC_NODISCARD fpgaecc_status
fpgaecc_node_open(struct node *node, const struct fpgaecc_hw_description *_Atomic *description,
		  const char *path);
void fpgaecc_node_close(struct node *node);

/* Returns the current connection, and opens the path again if there is none. */
FPGAECC_NODISCARD fpgaecc_status fpgaecc_node_connect(struct node *node,
						      struct connection *connection);

/* Opens the path again if the device has gone since the last request. */
void fpgaecc_node_refresh(struct node *node);

/* If a request's errno means that its connection is dead, drops that and returns true. */
bool fpgaecc_node_lost(struct node *node, struct connection connection, int error);

/* In a forked child, replaces the inherited file descriptor with a new one. */
void fpgaecc_node_forked(struct node *node);

/* Makes an ioctl request. Returns 0 or an errno. */
int fpgaecc_node_request(struct connection connection, unsigned long request, void *argument);

/* Translates the errno of a request, of an outcome or of open(). */
fpgaecc_status fpgaecc_node_status(int error);

#endif
