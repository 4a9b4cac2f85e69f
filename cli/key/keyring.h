/* SPDX-License-Identifier: MIT */
/* Changes to the kernel's keyrings. Each function reports its own errors. */
#ifndef FPGAECC_KEY_KEYRING_H
#define FPGAECC_KEY_KEYRING_H

#include <fpgaecc.h>
#include <linux/fpgaecc.h>
#include <stdbool.h>
#include <sys/types.h>

#define NO_GROUP ((gid_t)-1)

/*
 * Adds a key to the driver's keyring if the caller is root, and otherwise to the caller's user
 * keyring. It atomically replaces any key of the same name in that keyring.
 */
bool add_to_keyring(const char *name, const struct fpgaecc_ioc_key *key, gid_t group);

/* Whether the key is in the keyring to which the caller adds keys. */
bool is_own_key(const char *name, uint32_t id);

/* These wipe keys even if a process has them open. The first returns the number deleted. */
size_t delete_own_keys(const char *name);
bool delete_from_keyring(const char *name, uint32_t id);

/* Prints the owner, and the group if it may use the key. */
void print_users(uint32_t id);

#endif
