// SPDX-License-Identifier: MIT
// An AXI4-Lite master and a clock around the Verilated top module.

#pragma GCC visibility push(default)
#include "fpgaecc_sim.h"
#pragma GCC visibility pop

#include <chrono>
#include <new>

#include <Vfpgaecc.h>
#include <verilated.h>

#include "instance.h"

namespace
{

constexpr uint32_t address_space = 1U << 18;
constexpr unsigned reset_cycles = 16;
// A transfer may wait for every slot to be wiped, one after another.
constexpr unsigned transfer_cycle_limit = 1U << 17;
constexpr uint8_t response_okay = 0;

// By default a context starts a pool of threads as soon as a model joins it.
struct SingleThreadContext : VerilatedContext {
	SingleThreadContext()
	{
		threads(1);
	}
};

struct Model : Vfpgaecc {
	using Vfpgaecc::Vfpgaecc;
	instance::clock clock{};
	bool was_driven = false;
};

} // namespace

struct fpgaecc_sim {
	SingleThreadContext context;
	Model pins{ &context };
};

namespace
{

// Verilator's run-time finds the context in a thread-local, and instances move between threads.
Model &enter(fpgaecc_sim *sim)
{
	Verilated::threadContextp(&sim->context);
	return sim->pins;
}

// The first half of a cycle. After it the outputs are what the coming edge will sample.
void clock_low(Model &pins)
{
	const bool driven =
		pins.s_axi_awvalid || pins.s_axi_wvalid || pins.s_axi_arvalid || !pins.rst_ni;

	// The device ignores this pin. It tells a probe that others may have changed: see
	// verilate.py.
	pins.s_axi_awprot = driven || pins.was_driven;
	pins.was_driven = driven;
	pins.clk_i = 0;
	pins.eval();
}

void clock_high(Model &pins)
{
	pins.s_axi_awprot = 0;
	pins.clk_i = 1;
	pins.eval();
	if (++pins.clock.cycle == pins.clock.alarm_cycle)
		pins.clock.alarm();
}

void cycle(Model &pins)
{
	clock_low(pins);
	clock_high(pins);
}

void reset(Model &pins)
{
	pins.s_axi_awvalid = 0;
	pins.s_axi_wvalid = 0;
	pins.s_axi_arvalid = 0;
	pins.s_axi_arprot = 0;
	pins.s_axi_wstrb = 0xf;
	// Always ready, so an answer that comes after its transfer gave up drains by itself.
	pins.s_axi_bready = 1;
	pins.s_axi_rready = 1;

	pins.rst_ni = 0;
	for (unsigned i = 0; i < reset_cycles; i++)
		cycle(pins);
	pins.rst_ni = 1;
}

bool bus_read(Model &pins, uint32_t address, uint32_t &data)
{
	pins.s_axi_araddr = address;
	pins.s_axi_arvalid = 1;
	for (unsigned i = 0; i < transfer_cycle_limit; i++) {
		clock_low(pins);
		const bool address_taken = pins.s_axi_arready;
		const bool answered = pins.s_axi_rvalid && !pins.s_axi_arvalid;
		const bool okay = pins.s_axi_rresp == response_okay;
		data = pins.s_axi_rdata;
		clock_high(pins);

		if (answered)
			return okay;
		if (address_taken)
			pins.s_axi_arvalid = 0;
	}
	pins.s_axi_arvalid = 0;
	return false;
}

bool bus_write(Model &pins, uint32_t address, uint32_t data)
{
	pins.s_axi_awaddr = address;
	pins.s_axi_wdata = data;
	pins.s_axi_awvalid = 1;
	pins.s_axi_wvalid = 1;
	for (unsigned i = 0; i < transfer_cycle_limit; i++) {
		clock_low(pins);
		const bool address_taken = pins.s_axi_awready;
		const bool data_taken = pins.s_axi_wready;
		const bool answered =
			pins.s_axi_bvalid && !pins.s_axi_awvalid && !pins.s_axi_wvalid;
		const bool okay = pins.s_axi_bresp == response_okay;
		clock_high(pins);

		if (answered)
			return okay;
		if (address_taken)
			pins.s_axi_awvalid = 0;
		if (data_taken)
			pins.s_axi_wvalid = 0;
	}
	pins.s_axi_awvalid = 0;
	pins.s_axi_wvalid = 0;
	return false;
}

} // namespace

VerilatedContext &instance::context(fpgaecc_sim *sim)
{
	return sim->context;
}

Vfpgaecc___024root *instance::root(fpgaecc_sim *sim)
{
	return enter(sim).rootp;
}

instance::clock &instance::clock_of(fpgaecc_sim *sim)
{
	return sim->pins.clock;
}

void instance::step(fpgaecc_sim *sim)
{
	cycle(enter(sim));
}

void instance::pulse_reset(fpgaecc_sim *sim)
{
	reset(enter(sim));
}

fpgaecc_sim *fpgaecc_sim_open(void)
{
	try {
		auto *sim = new fpgaecc_sim;
		reset(enter(sim));
		return sim;
	} catch (const std::bad_alloc &) {
		return nullptr;
	}
}

void fpgaecc_sim_close(fpgaecc_sim *sim)
{
	if (!sim)
		return;
	enter(sim).final();
#ifdef COVERAGE_FOLDER
	const auto now = std::chrono::steady_clock::now().time_since_epoch().count();
	sim->context.coveragep()->write((COVERAGE_FOLDER + std::to_string(now) + ".dat").c_str());
#endif
	delete sim;
}

int fpgaecc_sim_read(fpgaecc_sim *sim, uint32_t offset, uint32_t *value)
{
	if (offset < address_space && bus_read(enter(sim), offset, *value))
		return 0;
	*value = UINT32_MAX;
	return -1;
}

int fpgaecc_sim_write(fpgaecc_sim *sim, uint32_t offset, uint32_t value)
{
	return offset < address_space && bus_write(enter(sim), offset, value) ? 0 : -1;
}

uint64_t fpgaecc_sim_run(fpgaecc_sim *sim, uint64_t max_cycles)
{
	Model &pins = enter(sim);
	uint64_t cycles = 0;

	for (; cycles < max_cycles && !pins.irq_o; cycles++)
		cycle(pins);
	return cycles;
}

int fpgaecc_sim_irq(const fpgaecc_sim *sim)
{
	return sim->pins.irq_o;
}
