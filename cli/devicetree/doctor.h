/* SPDX-License-Identifier: MIT */
/* The checks of fpgaecc doctor. Each prints its findings, and returns false on failure. */
#ifndef FPGAECC_DEVICETREE_DOCTOR_H
#define FPGAECC_DEVICETREE_DOCTOR_H

#include <stdbool.h>

/* Prints a line for a check that passed. */
__attribute__((format(printf, 1, 2))) void passed(const char *format, ...);

/* Prints a warning about something that does not prevent offload. */
__attribute__((format(printf, 1, 2))) void noted(const char *format, ...);

/* Prints a problem that prevents offload, and its fix. Always returns false. */
__attribute__((format(printf, 2, 3))) bool obstacle(const char *remedy, const char *format, ...);

/*
 * Checks that the driver is bound to a node of the live device tree, and that the clock is not too
 * fast for the bitstream.
 */
bool check_driver(const void *tree, int node);

/* Checks that a configuration file (the default one if NULL) makes OpenSSL use the device. */
bool check_openssl(const char *path, const char *device);

/* Checks that a running process, or else its children, offloads operations to a device. */
bool check_process(int pid);

#endif
