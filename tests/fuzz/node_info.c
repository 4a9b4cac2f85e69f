/* SPDX-License-Identifier: MIT */
/* What the driver says: a field with its struct fpgaecc_ioc_info, an outcome, then job records. */
#include <errno.h>
#include <linux/fpgaecc.h>
#include <stdarg.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "../../cli/cli.h"
#include "fuzz.h"
#include "mock_device.h"

WRAPPED(ioctl);
WRAPPED(readlink);

static struct fpgaecc_ioc_info info;
static struct fpgaecc_ioc_outcome outcome;

/* No request reaches the kernel. */
int __wrap_ioctl(int fd, unsigned long request, ...)
{
	va_list arguments;

	va_start(arguments, request);
	void *argument = va_arg(arguments, void *);
	va_end(arguments);
	REQUIRE(fd >= 0);
	if (request == FPGAECC_IOC_INFO) {
		*(struct fpgaecc_ioc_info *)argument = info;
	} else if (request == FPGAECC_IOC_RUN) {
		((struct fpgaecc_ioc_run *)argument)->outcome = outcome;
	} else {
		REQUIRE(request == FPGAECC_IOC_COUNTERS);
	}
	return 0;
}

/* As in a chroot without sysfs, so that /dev/null can stand for the node. */
ssize_t __wrap_readlink(const char *path, char *target, size_t size)
{
	REQUIRE(path != NULL && target != NULL && size > 0);
	errno = ENOENT;
	return -1;
}

static void take_structure(void *structure, size_t size, struct input *input)
{
	size_t len = 0;
	uint8_t *bytes = take_field(input, &len);

	memset(structure, 0, size);
	if (bytes != NULL) {
		memcpy(structure, bytes, len < size ? len : size);
	}
	free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct input input = { data, size };
	fpgaecc_device *device = NULL;

	take_structure(&info, sizeof info, &input);
	take_structure(&outcome, sizeof outcome, &input);
	if (fpgaecc_open(&device, "/dev/null", 0) == FPGAECC_OK) {
		REQUIRE(command_info(device) == EXIT_CODE_OK);
		run_records(device, input);
	}
	fpgaecc_close(device);
	return 0;
}
