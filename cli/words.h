/* SPDX-License-Identifier: MIT */
/* The words of the command line, however they are spelt. docs/reference/cli.md gives the rules. */
#ifndef FPGAECC_CLI_WORDS_H
#define FPGAECC_CLI_WORDS_H

#include "spelling.h"
#include "workload.h"

/*
 * Trims each word in place, and drops a last one that is only the CR of a script's line. Returns
 * the number of words that are left.
 */
int tidy_words(int argc, char **argv);

/* Gives UINT64_MAX for a word that is not a number. */
uint64_t number_in(const char *word);

/* Ignores letter case, and takes any of a curve's names in the place of its label. */
bool workload_by_spelling(struct workload *workload, const char *word);

#endif
