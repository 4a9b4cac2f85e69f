/* SPDX-License-Identifier: MIT */
/* Lenient parsing of command-line arguments. docs/reference/cli.md gives the rules. */
#ifndef FPGAECC_CLI_WORDS_H
#define FPGAECC_CLI_WORDS_H

#include "spelling.h"
#include "workload.h"

/*
 * Trims each argument in place. Drops the last one if it is a lone CR, as from a script with CRLF
 * line endings. Returns the new argc.
 */
int tidy_words(int argc, char **argv);

/* Returns UINT64_MAX if the argument is not a number. */
uint64_t number_in(const char *word);

/* Finds a workload by name, ignoring case and accepting any alias of its curve. */
bool workload_by_spelling(struct workload *workload, const char *word);

#endif
