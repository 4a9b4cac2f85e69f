/* SPDX-License-Identifier: MIT */
/* A thread that drives a device for an event loop. Both functions need the device's lock held. */
#ifndef FPGAECC_WORKER_H
#define FPGAECC_WORKER_H

#include "device.h"

/* Starts the thread unless there is one. Says whether there is one now. */
bool fpgaecc_worker_start(fpgaecc_device *device);

/* Joins the thread if there is one, and drops the lock meanwhile. */
void fpgaecc_worker_stop(fpgaecc_device *device);

#endif
