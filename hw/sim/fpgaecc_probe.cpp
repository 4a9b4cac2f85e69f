// SPDX-License-Identifier: MIT
// Opens every register and RAM of a simulator to the tests: tests/support/probe.py is the caller.
//
// `verilate.py --probe` puts those, and nothing else, in Verilator's scope tables. It marks most of
// them read-only, which is faster. So a write must be followed by a settling.

#include <cstdint>
#include <string>
#include <string_view>

#include <verilated.h>
#include <verilated_syms.h>

#include "instance.h"

// Verilator's own function, which works out all combinational logic from the state.
void Vfpgaecc___024root___eval_settle(Vfpgaecc___024root *root);

#define EXPORT extern "C" __attribute__((visibility("default")))

// Bytes of one simulator to compare with those of another, and where to collect the differences.
struct comparison {
	const uint8_t *first, *second;
	uint8_t *differences;
	size_t bytes;
};

// Bytes of a simulator, and their hash when they were last looked at.
struct watched {
	const char *data;
	size_t bytes, hash;
};

// Words are little-endian and `stride` bytes apart.
using visitor = void(const char *name, void *data, int width, int depth, uint32_t stride);

EXPORT void fpgaecc_sim_probe_visit(fpgaecc_sim *sim, visitor *visit)
{
	for (const auto &[path, scope] : *instance::context(sim).scopeNameMap()) {
		if (!scope->varsp())
			continue;
		for (const auto &[name, variable] : *scope->varsp()) {
			int width = variable.packed().elements();
			int depth = 1;

			for (int dimension = 1; dimension <= variable.udims(); dimension++)
				depth *= variable.elements(dimension);
			// An array of single bits is described as a vector whose range ascends.
			if (variable.packed().left() < variable.packed().right()) {
				depth *= width;
				width = 1;
			}
			visit((std::string(path) + "." + name).c_str(), variable.datap(), width,
			      depth, variable.entSize());
		}
	}
}

// State that was written from outside owes nothing to the RTL's contracts, so from here on the
// assertions are off: a flip must meet the same defences as it would in a chip.
EXPORT void fpgaecc_sim_probe_settle(fpgaecc_sim *sim)
{
	instance::context(sim).assertOn(false);
	Vfpgaecc___024root___eval_settle(instance::root(sim));
}

EXPORT instance::clock *fpgaecc_sim_probe_clock(fpgaecc_sim *sim)
{
	return &instance::clock_of(sim);
}

// Says which spans have changed since the last call, and returns a hash of them all.
EXPORT size_t fpgaecc_sim_probe_hash(watched *spans, size_t count, bool *changed)
{
	size_t all = 0;

	for (size_t n = 0; n < count; n++) {
		const size_t hash =
			std::hash<std::string_view>{}({ spans[n].data, spans[n].bytes });

		changed[n] = hash != spans[n].hash;
		spans[n].hash = hash;
		all = 1000003 * all + hash;
	}
	return all;
}

EXPORT void fpgaecc_sim_probe_reset(fpgaecc_sim *sim)
{
	instance::pulse_reset(sim);
}

EXPORT void fpgaecc_sim_probe_step(fpgaecc_sim *sim, uint64_t cycles)
{
	while (cycles--)
		instance::step(sim);
}

EXPORT void fpgaecc_sim_probe_compare(fpgaecc_sim *first, fpgaecc_sim *second, uint64_t cycles,
				      const comparison *comparisons, size_t count)
{
	while (cycles--) {
		instance::step(first);
		instance::step(second);
		for (size_t n = 0; n < count; n++) {
			const comparison one = comparisons[n];

			for (size_t i = 0; i < one.bytes; i++)
				one.differences[i] |= one.first[i] ^ one.second[i];
		}
	}
}
