/* SPDX-License-Identifier: MIT */
/*
 * The simulated device: one configuration's RTL under Verilator, behind its AXI4-Lite pins.
 * Each configuration is a shared object, libfpgaecc-sim-<configuration>.so.
 *
 * The clock runs only inside these calls. One thread at a time may use an instance. The
 * simulator starts no threads, so a forked child may keep using its copy.
 */
#ifndef FPGAECC_SIM_H
#define FPGAECC_SIM_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct fpgaecc_sim;

/* Returns a device just out of reset, or NULL if memory ran out. */
struct fpgaecc_sim *fpgaecc_sim_open(void);
void fpgaecc_sim_close(struct fpgaecc_sim *sim);

/*
 * Performs one bus transfer at a byte offset. Returns 0, or -1 on an error response or a timeout. A
 * failed read gives all ones.
 */
int fpgaecc_sim_read(struct fpgaecc_sim *sim, uint32_t offset, uint32_t *value);
int fpgaecc_sim_write(struct fpgaecc_sim *sim, uint32_t offset, uint32_t value);

/* Runs until the interrupt line is high or max_cycles have passed. Returns the cycles run. */
uint64_t fpgaecc_sim_run(struct fpgaecc_sim *sim, uint64_t max_cycles);

/* The level of the interrupt line. */
int fpgaecc_sim_irq(const struct fpgaecc_sim *sim);

#ifdef __cplusplus
}
#endif

#endif
