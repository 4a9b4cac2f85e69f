/* SPDX-License-Identifier: MIT */
/* Memory for keys and jobs: out of core dumps, and out of swap up to half of RLIMIT_MEMLOCK. */
#ifndef FPGAECC_SECRET_MEMORY_H
#define FPGAECC_SECRET_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

#define MAX_SECRET_BYTES 16384

/* Like malloc(), for at most MAX_SECRET_BYTES. Only a new peak of use costs system calls. */
void *fpgaecc_secret_alloc(size_t size);

/* `size` is the size that was allocated. The caller must wipe any secret first. */
void fpgaecc_secret_free(void *block, size_t size);

/* Wipes the 4 KiB below the caller's frame, where a call that has returned may have left copies. */
void fpgaecc_wipe_stack(void);

/* Call the first after taking every other lock, and the second before releasing any. */
void fpgaecc_secret_before_fork(void);
void fpgaecc_secret_after_fork(bool lock_again);

#endif
