/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef FPGAECC_REVEAL_H
#define FPGAECC_REVEAL_H

/*
 * Declassifies a value that is derived from a secret, such as whether the secret is in range, and
 * returns it. Code may branch on such a value only through this function. SECURITY.md lists every
 * value that is declassified.
 *
 * The function is in a separate file so that the compiler must compute the value before any branch
 * on it, and so that the tests can intercept it under Valgrind in the installed binaries.
 */
unsigned int fpgaecc_reveal(unsigned int fact);

#endif
