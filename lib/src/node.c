/* SPDX-License-Identifier: MIT */
#include "node.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/fpgaecc.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#define NAME_IN_SYSFS "/misc/fpgaecc"

struct bitstream {
	struct fpgaecc_hw_description description;
	struct bitstream *next;
};

static const struct connection no_connection = { .fd = -1 };

fpgaecc_status fpgaecc_node_status(int error)
{
	switch (error) {
	case 0:
		return FPGAECC_OK;
	case EACCES:
	case EPERM:
		return FPGAECC_ERR_PERMISSION;
	case ENODEV:
	case ENXIO:
	case ENOENT:
	case ENOTDIR:
	case ELOOP:
	case ENAMETOOLONG:
		return FPGAECC_ERR_NO_DEVICE;
	case ENOMEM:
	case EMFILE:
	case ENFILE:
		return FPGAECC_ERR_NO_MEMORY;
	case ECANCELED:
		return FPGAECC_ERR_CANCELLED;
	case ETIMEDOUT:
		return FPGAECC_ERR_TIMEOUT;
	case EIO:
		return FPGAECC_ERR_BUS;
	case ENOKEY:
		return FPGAECC_ERR_NO_SUCH_KEY;
	case EOPNOTSUPP:
		return FPGAECC_ERR_KEY_USE;
	case EKEYREJECTED:
		return FPGAECC_ERR_KEY_PERMISSION;
	case EBADMSG:
		return FPGAECC_ERR_CHECK_FAILED;
	case ERANGE:
		return FPGAECC_ERR_UNSUPPORTED;
	case EBADF:
	case ENOTTY:
		return FPGAECC_ERR_ABORTED;
	default:
		return FPGAECC_ERR_PROTOCOL;
	}
}

int fpgaecc_node_request(struct connection connection, unsigned long request, void *argument)
{
	return ioctl(connection.fd, request, argument) == 0 ? 0 : errno;
}

/* Opening another kind of device can have effects, such as starting a watchdog. */
static fpgaecc_status check_kind(const char *path)
{
	char link[64];
	char target[PATH_MAX] = "";
	struct stat file;

	if (stat(path, &file) != 0 || faccessat(AT_FDCWD, path, R_OK, AT_EACCESS) != 0) {
		return fpgaecc_node_status(errno);
	}
	if (!S_ISCHR(file.st_mode)) {
		return FPGAECC_ERR_NOT_FPGAECC;
	}
	(void)snprintf(link, sizeof link, "/sys/dev/char/%u:%u", major(file.st_rdev),
		       minor(file.st_rdev));
	/* A chroot may have no sysfs. Then only the device itself can tell. */
	if (readlink(link, target, sizeof target - 1) > 0 && !strstr(target, NAME_IN_SYSFS)) {
		return FPGAECC_ERR_NOT_FPGAECC;
	}
	return FPGAECC_OK;
}

_Static_assert(sizeof(struct fpgaecc_hw_engine) == sizeof(struct fpgaecc_ioc_engine), "one layout");

static fpgaecc_status import_description(struct fpgaecc_hw_description *description,
					 const struct fpgaecc_ioc_info *info)
{
	if (info->version < FPGAECC_IOC_VERSION || info->hw_major != FPGAECC_HW_VERSION_MAJOR) {
		return FPGAECC_ERR_VERSION;
	}
	if (info->slots == 0 || info->slots > FPGAECC_REG_SLOT_COUNT ||
	    info->slots > info->max_jobs || info->engines > FPGAECC_REG_ENGINE_COUNT) {
		return FPGAECC_ERR_PROTOCOL;
	}
	memset(description, 0, sizeof *description);
	description->version_major = info->hw_major;
	description->version_minor = info->hw_minor;
	description->slots = info->slots;
	description->engines = info->engines;
	description->long_slots = info->long_slots;
	memcpy(description->name, info->name, sizeof description->name - 1);
	for (uint32_t i = 0; i < info->engines; i++) {
		/* All but the last byte, which ends the kind's name. */
		memcpy(&description->engine[i], &info->engine[i], sizeof info->engine[i] - 1);
	}
	return FPGAECC_OK;
}

static fpgaecc_status open_file(struct connection *connection,
				struct fpgaecc_hw_description *description, const char *path)
{
	struct fpgaecc_ioc_info info = { 0 };
	fpgaecc_status status = check_kind(path);

	if (status != FPGAECC_OK) {
		return status;
	}
	int fd = open(path, O_RDWR | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
	if (fd < 0) {
		return fpgaecc_node_status(errno);
	}
	status = ioctl(fd, FPGAECC_IOC_INFO, &info) == 0 ? import_description(description, &info)
							 : FPGAECC_ERR_NOT_FPGAECC;
	if (status == FPGAECC_OK) {
		*connection = (struct connection){ fd, info.token };
	} else {
		close(fd);
	}
	return status;
}

/* Closes the descriptor only if it is still this library's. */
static void disconnect(struct node *node)
{
	struct fpgaecc_ioc_info info = { 0 };

	if (node->connection.fd >= 0 &&
	    fpgaecc_node_request(node->connection, FPGAECC_IOC_INFO, &info) == 0 &&
	    info.token == node->connection.token) {
		close(node->connection.fd);
	}
	node->connection = no_connection;
}

/* Other threads may be reading an earlier description, so all are kept. False without memory. */
static bool publish(struct node *node, const struct fpgaecc_hw_description *found)
{
	struct bitstream *known = node->seen;

	/* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-*): padding was cleared */
	while (known && memcmp(&known->description, found, sizeof *found) != 0) {
		known = known->next;
	}
	if (!known) {
		known = malloc(sizeof *known);
		if (!known) {
			return false;
		}
		memcpy(&known->description, found, sizeof *found);
		known->next = node->seen;
		node->seen = known;
	}
	*node->description = &known->description;
	return true;
}

static fpgaecc_status reconnect(struct node *node)
{
	struct fpgaecc_hw_description found;
	fpgaecc_status status = open_file(&node->connection, &found, node->path);

	if (status == FPGAECC_OK && !publish(node, &found)) {
		disconnect(node);
		status = FPGAECC_ERR_NO_MEMORY;
	}
	return status;
}

fpgaecc_status fpgaecc_node_open(struct node *node,
				 const struct fpgaecc_hw_description *_Atomic *description,
				 const char *path)
{
	if (!*path) {
		return FPGAECC_ERR_DEVICE_NAME;
	}
	struct fpgaecc_hw_description found;
	fpgaecc_status status = open_file(&node->connection, &found, path);
	if (status != FPGAECC_OK) {
		return status;
	}
	/* The program may change its directory. An absolute path keeps its links. */
	node->path = path[0] == '/' ? strdup(path) : realpath(path, NULL);
	node->description = description;
	if (!node->path || !publish(node, &found)) {
		status = fpgaecc_node_status(errno);
		disconnect(node);
		free(node->path);
		return status;
	}
	pthread_mutex_init(&node->lock, NULL);
	return FPGAECC_OK;
}

void fpgaecc_node_close(struct node *node)
{
	disconnect(node);
	pthread_mutex_destroy(&node->lock);
	free(node->path);
	for (struct bitstream *next = NULL; node->seen; node->seen = next) {
		next = node->seen->next;
		free(node->seen);
	}
}

fpgaecc_status fpgaecc_node_connect(struct node *node, struct connection *connection)
{
	pthread_mutex_lock(&node->lock);
	fpgaecc_status status = node->connection.fd < 0 ? reconnect(node) : FPGAECC_OK;
	*connection = node->connection;
	pthread_mutex_unlock(&node->lock);
	return status;
}

bool fpgaecc_node_lost(struct node *node, struct connection connection, int error)
{
	/* Other kinds of file answer an unknown request with ENOTTY or EINVAL. */
	if (error != EBADF && error != ENOTTY && error != EINVAL && error != ENODEV) {
		return false;
	}
	pthread_mutex_lock(&node->lock);
	if (node->connection.token == connection.token) {
		disconnect(node);
	}
	pthread_mutex_unlock(&node->lock);
	return true;
}

void fpgaecc_node_refresh(struct node *node)
{
	pthread_mutex_lock(&node->lock);
	struct pollfd gone = { .fd = node->connection.fd };
	if (gone.fd < 0 || poll(&gone, 1, 0) > 0) {
		disconnect(node);
		(void)reconnect(node);
	}
	pthread_mutex_unlock(&node->lock);
}

void fpgaecc_node_forked(struct node *node)
{
	struct fpgaecc_ioc_info info = { 0 };
	/* Not by the path, which a server loses with its privileges or in a chroot. */
	const int fd = ioctl(node->connection.fd, FPGAECC_IOC_REOPEN, &node->connection.token);

	pthread_mutex_init(&node->lock, NULL);
	disconnect(node);
	if (fd >= 0 && ioctl(fd, FPGAECC_IOC_INFO, &info) == 0) {
		node->connection = (struct connection){ fd, info.token };
	} else {
		/* At once, before the child drops its privileges. A failure shows at first use. */
		(void)reconnect(node);
	}
}
