/* SPDX-License-Identifier: MIT */
/* The process's totals, and the line that FPGAECC_STATS asks for. */
#ifndef FPGAECC_STATS_H
#define FPGAECC_STATS_H

#include "fpgaecc.h"

/* Records one operation that a device answered. */
void fpgaecc_count_hardware(uint64_t cycles);

/* Add an open device to the process's record, if there is room, and remove it. */
void fpgaecc_stats_show(const fpgaecc_device *device);
void fpgaecc_stats_hide(const fpgaecc_device *device);

#endif
