// SPDX-License-Identifier: MIT
// Runs jobs on bench.sv, with a slot in the caller's memory. test_engine.py is the caller.

#include <cstdint>

#include "Vbench.h"

struct outcome {
	uint32_t code, cycles;
	uint32_t last_write; // its cycle, which is the end of the first run
};

static void step(Vbench &top)
{
	top.clk = 0;
	top.eval();
	top.clk = 1;
	top.eval();
}

// Registers start with random values, to show a missing reset.
extern "C" Vbench *bench_open()
{
	Verilated::randReset(2);
	Verilated::randSeed(1);
	auto *top = new Vbench;

	top->offer = top->aborting = top->rst_n = 0;
	step(*top);
	step(*top);
	top->rst_n = 1;
	return top;
}

// The code stays 0 if the job has not ended after `limit` cycles.
extern "C" void bench_run(Vbench *top, outcome *result, uint32_t *slot, uint8_t opcode,
			  uint16_t size, uint32_t abort_at, uint32_t limit)
{
	for (uint32_t waited = 0; !top->ready && waited < limit; waited++)
		step(*top);
	top->opcode = opcode;
	top->size = size;
	do {
		top->offer = result->cycles == 0;
		top->aborting = result->cycles >= abort_at;
		top->stored = slot[top->address];
		if (top->write) {
			slot[top->address] = top->data;
			result->last_write = result->cycles;
		}
		step(*top);
	} while (++result->cycles < limit && !top->ended);
	result->code = top->ended ? top->code : 0;
}
