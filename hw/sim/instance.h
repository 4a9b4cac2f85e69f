// SPDX-License-Identifier: MIT
// What fpgaecc_probe.cpp needs of a simulator besides its bus. None of it is exported.
#ifndef FPGAECC_SIM_INSTANCE_H
#define FPGAECC_SIM_INSTANCE_H

#include <cstdint>

struct fpgaecc_sim;
class VerilatedContext;
class Vfpgaecc___024root;

namespace instance
{

// Counts the rising edges. Straight after number `alarm_cycle`, in a transfer too, it calls
// `alarm`.
struct clock {
	uint64_t cycle, alarm_cycle;
	void (*alarm)();
};

clock &clock_of(fpgaecc_sim *sim);
VerilatedContext &context(fpgaecc_sim *sim);
Vfpgaecc___024root *root(fpgaecc_sim *sim);

// One clock cycle with the bus idle.
void step(fpgaecc_sim *sim);
void pulse_reset(fpgaecc_sim *sim);

} // namespace instance

#endif
