/* SPDX-License-Identifier: MIT */
/* What sysfs and the kernel's log say of the driver. */
#include "doctor.h"
#include "node.h"
#include "placement.h"
#include "tree.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PLATFORM_BUS "/sys/bus/platform"
#define DRIVER "fpgaecc"

/* Vivado and Linux round the crystal's rate differently, by far less than this. */
#define CLOCK_TOLERANCE 1.001
#define CLOCK_ADVICE "lower it, or build for a rate that the board's PLL can produce"

/* More than the largest log holds, so that a kernel that keeps printing cannot hold us. */
#define MAX_LOG_RECORDS 1000000

struct path {
	char text[PATH_MAX];
};

/* A path that is too long becomes one that does not exist. */
static struct path join(const char *folder, const char *name)
{
	struct path path;

	if (snprintf(path.text, sizeof path.text, "%s/%s", folder, name) >= (int)sizeof path.text) {
		path.text[0] = '\0';
	}
	return path;
}

static bool resolve(const char *folder, const char *link, struct path *target)
{
	return realpath(join(folder, link).text, target->text) != NULL;
}

static const char *last_part(const char *path)
{
	return strrchr(path, '/') + 1;
}

/* Finds the folder of the platform device that Linux made from a node. */
static bool find_device(const char *node, struct path *device)
{
	struct path wanted, of_node;
	bool found = false;
	glob_t all;

	if (!resolve(LIVE_TREE, node, &wanted) ||
	    glob(PLATFORM_BUS "/devices/*", 0, NULL, &all) != 0) {
		return false;
	}
	for (size_t i = 0; i < all.gl_pathc && !found; i++) {
		found = resolve(all.gl_pathv[i], "of_node", &of_node) &&
			strcmp(of_node.text, wanted.text) == 0 &&
			resolve(all.gl_pathv[i], ".", device);
	}
	globfree(&all);
	return found;
}

/* Reads an attribute of the device's character device. Gives 0 if there is none. */
static unsigned long attribute(const char *device, const char *name)
{
	char text[32] = "";
	glob_t found;

	if (glob(join(join(device, "misc/*").text, name).text, 0, NULL, &found) != 0) {
		return 0;
	}
	int file = open(found.gl_pathv[0], O_RDONLY | O_CLOEXEC);
	globfree(&found);
	if (file < 0) {
		return 0;
	}
	ssize_t length = read(file, text, sizeof text - 1);
	close(file);
	return length > 0 ? strtoul(text, NULL, 10) : 0;
}

static bool starts_with(const char *text, const char *start)
{
	return strncmp(text, start, strlen(start)) == 0;
}

/*
 * Copies the error that the driver logged when it last probed a device, if there was one.
 * Returns false if the log may not be read.
 */
static bool last_probe_error(const char *device, char *message, size_t size)
{
	char record[8192], prefix[NAME_MAX + 32];
	int log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	if (log < 0) {
		return false;
	}
	snprintf(prefix, sizeof prefix, ";" DRIVER " %.*s: ", NAME_MAX, device);
	for (int i = 0; i < MAX_LOG_RECORDS; i++) {
		ssize_t length = read(log, record, sizeof record - 1);

		if (length < 0 && errno == EPIPE) { /* That record has been overwritten. */
			continue;
		}
		if (length <= 0) {
			break;
		}
		record[length] = '\0';
		const char *text = strstr(record, prefix);
		if (text == NULL) {
			continue;
		}
		text += strlen(prefix);
		if (starts_with(text, "error ")) {
			snprintf(message, size, "%.*s", (int)strcspn(text, "\n"), text);
		} else if (starts_with(text, DRIVER)) { /* A probe that works names its node. */
			message[0] = '\0';
		}
	}
	close(log);
	return true;
}

static bool explain_unbound(const char *name)
{
	char reason[256] = "";

	if (!last_probe_error(name, reason, sizeof reason)) {
		return obstacle("run this as root, so that it can read why in the kernel's log",
				"the driver is not bound to %s", name);
	}
	if (reason[0] == '\0') {
		return obstacle("look in /sys/kernel/debug/devices_deferred, or reload the module",
				"the driver is not bound to %s, and has logged no reason", name);
	}
	if (strstr(reason, "interface version") != NULL) {
		return obstacle("take the bitstream and the module from the same release",
				"%s has the wrong interface version (%s)", name, reason);
	}
	if (strstr(reason, "the clock runs at") != NULL) {
		return obstacle(CLOCK_ADVICE, "the driver rejected %s (%s)", name, reason);
	}
	return obstacle("load the bitstream first, then the overlay that was built with it",
			"the driver rejected %s (%s)", name, reason);
}

static bool check_clock(const void *tree, int node, const char *device)
{
	double hz = (double)attribute(device, "clock_hz");
	uint32_t timed_hz;

	if (hz == 0) {
		noted("the driver does not know the clock's rate");
	} else if (!node_cell(tree, node, TIMED_CLOCK_PROPERTY, &timed_hz)) {
		noted("the clock is %.2f MHz; the node has no fpgaecc,timed-clock-hz", hz / 1e6);
	} else if (hz > timed_hz * CLOCK_TOLERANCE) {
		return obstacle(CLOCK_ADVICE,
				"the clock is %.2f MHz, but timing was met at only %.2f MHz",
				hz / 1e6, timed_hz / 1e6);
	} else {
		passed("the clock is %.2f MHz, and timing was met at %.2f MHz", hz / 1e6,
		       timed_hz / 1e6);
	}
	return true;
}

bool check_driver(const void *tree, int node)
{
	struct node_path path = node_path(tree, node);
	struct path device, driver;

	if (!find_device(path.text, &device)) {
		return obstacle("put the node on a simple-bus, as 'fpgaecc overlay' does",
				"Linux created no platform device for %s", path.text);
	}
	const char *name = last_part(device.text);
	bool bound = resolve(device.text, "driver", &driver);

	if (bound && strcmp(last_part(driver.text), DRIVER) != 0) {
		return obstacle("unbind it from that driver, or remove that driver's compatible",
				"the driver %s is bound to %s", last_part(driver.text), name);
	}
	if (access(PLATFORM_BUS "/drivers/" DRIVER, F_OK) != 0) {
		return obstacle("sudo modprobe " DRIVER, "the module " DRIVER " is not loaded");
	}
	if (!bound) {
		return explain_unbound(name);
	}
	passed("the driver is bound to %s", name);
	if (attribute(device.text, "counters/lost_interrupts") > 0) {
		noted("interrupts were lost, which slows jobs: is the interrupt number right?");
	}
	return check_clock(tree, node, device.text);
}
