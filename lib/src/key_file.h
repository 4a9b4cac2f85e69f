/* SPDX-License-Identifier: MIT */
/* The open file of a stored key, which its handle and its pending jobs share. */
#ifndef FPGAECC_KEY_FILE_H
#define FPGAECC_KEY_FILE_H

#include <stdatomic.h>
#include <stdint.h>

struct key_file {
	atomic_size_t holders;
	int fd; /* -1 until it is open */
	int32_t id;
	uint64_t token;
};

/* Drops a reference. The last one closes and frees the file. NULL is ignored. */
void fpgaecc_key_file_release(struct key_file *file);

#endif
