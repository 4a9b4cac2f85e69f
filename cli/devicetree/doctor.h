/* SPDX-License-Identifier: MIT */
/* The steps of fpgaecc doctor. Each prints what it finds, and returns false at an obstacle. */
#ifndef FPGAECC_DEVICETREE_DOCTOR_H
#define FPGAECC_DEVICETREE_DOCTOR_H

#include <stdbool.h>

/* Prints a line on something that is in order. */
__attribute__((format(printf, 1, 2))) void passed(const char *format, ...);

/* Prints a line on something that is amiss but does not prevent offload. */
__attribute__((format(printf, 1, 2))) void noted(const char *format, ...);

/* Prints an obstacle and its remedy. Returns false, for the caller to pass on. */
__attribute__((format(printf, 2, 3))) bool obstacle(const char *remedy, const char *format, ...);

/* That the driver has taken a node of the live tree, at a clock that its bitstream can bear. */
bool check_driver(const void *tree, int node);

/* That a configuration, or for NULL the default one, makes OpenSSL use the device. */
bool check_openssl(const char *path, const char *device);

/* That a running process, or else its children, gets its operations done by a device. */
bool check_process(int pid);

#endif
