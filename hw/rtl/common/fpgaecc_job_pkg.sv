// SPDX-License-Identifier: MIT

// What passes between the job slots and an engine of any kind.
package fpgaecc_job_pkg;

  localparam int MaxSlots = 32;
  // Cycles from a read in slot_access_t to its data at the engine.
  localparam int SlotReadLatency = 3;

  // An engine ends with StatusContinue | step to have the slot queue again under that opcode, with
  // its data, sizes and flags as they are.
  localparam logic [7:0] StatusContinue = 8'hc0;

  typedef logic [$clog2(MaxSlots)-1:0] slot_id_t;
  typedef logic [4:0] curve_id_t;  // fpgaecc_regs_pkg's Curve*

  // The opcode, flags and curve are ones that the engine declares. With a held curve, sizes 0 and 1
  // are that curve's. Otherwise the sizes are unchecked.
  typedef struct packed {
    curve_id_t        curve;
    slot_id_t         slot;
    logic [7:0]       opcode;
    logic [7:0]       flags;
    logic [3:0][15:0] sizes;
  } job_t;

  // One cycle long, once for each job taken, after the job's last access and the engine's wipe.
  typedef struct packed {
    logic       valid;
    slot_id_t   slot;
    logic [7:0] code;
  } job_end_t;

  // An engine's access to the data of a slot whose job it holds. It never waits. The engine reads
  // whenever it does not write.
  typedef struct packed {
    slot_id_t    slot;
    logic [10:0] address;  // of a 32-bit word; the top bit counts only in a long slot
    logic [1:0]  write;    // one bit for each 16-bit half
    logic [31:0] data;
  } slot_access_t;

  // What a prime engine does in one cycle. Any user of the device can count these, so none may
  // depend on a secret.
  typedef struct packed {
    logic multiplier;
    logic adder;
    logic inverter;
    logic transfer;
    logic waiting;     // it has a job, and none of the above
  } activity_t;

endpackage
