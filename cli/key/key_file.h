/* SPDX-License-Identifier: MIT */
/* Private keys in files. Each function reports its own errors. */
#ifndef FPGAECC_KEY_FILE_H
#define FPGAECC_KEY_FILE_H

#include <openssl/evp.h>
#include <stdbool.h>

#define REFERENCE_LABEL "FPGAECC PRIVATE KEY"

struct key_source {
	const char *path;	     /* "-" is standard input */
	const char *passphrase_file; /* or NULL, to ask on the terminal */
	bool must_be_private;	     /* no other user may have access to the file */
};

/* Returns the file's one private key, or NULL. */
EVP_PKEY *read_key_file(const struct key_source *source);

/* Creates a file that only its owner can read. It must not exist yet. */
bool write_key_file(const char *path, EVP_PKEY *key);

#endif
