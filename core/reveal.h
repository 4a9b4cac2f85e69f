/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef FPGAECC_REVEAL_H
#define FPGAECC_REVEAL_H

/*
 * Returns its argument: a fact about a secret that is public, such as whether it is in range. Code
 * may branch on what comes of a secret only through here, and SECURITY.md lists every such fact.
 *
 * Being in a file of its own, it makes the compiler finish the value before any branch on it, and
 * lets the tests tell Valgrind of it in the very binaries that are installed.
 */
unsigned int fpgaecc_reveal(unsigned int fact);

#endif
