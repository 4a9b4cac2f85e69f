/* SPDX-License-Identifier: MIT */
/* Usage: as_user UID GID COMMAND... Runs it with a session keyring of its own, as systemd does. */
#define _GNU_SOURCE
#include <grp.h>
#include <linux/keyctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "../../lib/programs/check.h"

int main(int argc, char **argv)
{
	CHECK(argc > 3);
	CHECK(setgroups(0, NULL) == 0 && setgid((gid_t)strtoul(argv[2], NULL, 10)) == 0 &&
	      setuid((uid_t)strtoul(argv[1], NULL, 10)) == 0);
	CHECK(syscall(SYS_keyctl, KEYCTL_JOIN_SESSION_KEYRING, NULL) > 0);
	execvp(argv[3], argv + 3);
	return 127;
}
