/* SPDX-License-Identifier: MIT */
#include "key_file.h"

#include <linux/fpgaecc.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

void fpgaecc_key_file_release(struct key_file *file)
{
	__u64 token = 0;

	if (!file || atomic_fetch_sub(&file->holders, 1) > 1) {
		return;
	}
	/* The program may have closed the file descriptor, and opened something else. */
	if (file->fd >= 0 && ioctl(file->fd, FPGAECC_IOC_KEY_TOKEN, &token) == 0 &&
	    token == file->token) {
		close(file->fd);
	}
	free(file);
}
