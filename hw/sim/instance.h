// SPDX-License-Identifier: MIT
// Simulator internals for fpgaecc_probe.cpp. None of them is exported.
#ifndef FPGAECC_SIM_INSTANCE_H
#define FPGAECC_SIM_INSTANCE_H

#include <cstdint>

struct fpgaecc_sim;
class VerilatedContext;
class Vfpgaecc___024root;

namespace instance
{

// `cycle` counts rising clock edges. `alarm` is called right after edge number `alarm_cycle`, even
// during a bus transfer.
struct clock {
	uint64_t cycle, alarm_cycle;
	void (*alarm)();
};

clock &clock_of(fpgaecc_sim *sim);
VerilatedContext &context(fpgaecc_sim *sim);
Vfpgaecc___024root *root(fpgaecc_sim *sim);

// Runs one clock cycle with the bus idle.
void step(fpgaecc_sim *sim);
void pulse_reset(fpgaecc_sim *sim);

} // namespace instance

#endif
