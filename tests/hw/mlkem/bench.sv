// SPDX-License-Identifier: MIT

// The ML-KEM engine with plain ports, for bench.cpp.
module bench
  import fpgaecc_job_pkg::*;
(
    input  logic        clk, rst_n, offer, aborting,
    input  logic [7:0]  opcode,
    input  logic [15:0] size,
    input  logic [31:0] stored,  // the slot's word at `address`
    output logic        ready, ended, write,
    output logic [7:0]  code,
    output logic [10:0] address,
    output logic [31:0] data
);

  localparam slot_id_t Slot = 5;

  job_end_t job_end;
  slot_access_t access;
  logic [SlotReadLatency-1:0][31:0] reads_q;

  assign {ended, code} = {job_end.valid && job_end.slot == Slot, job_end.code};
  assign {address, data} = {access.address, access.data};
  assign write = &access.write && access.slot == Slot;

  always_ff @(posedge clk) reads_q <= {reads_q[SlotReadLatency-2:0], write ? '0 : stored};

  fpgaecc_mlkem_engine u_engine (
      .clk_i      (clk),
      .rst_ni     (rst_n),
      .job_valid_i(offer),
      .job_ready_o(ready),
      .job_i      ({5'b0, Slot, opcode, 8'b0, 64'(size)}),
      .abort_i    (aborting ? '1 : ~(MaxSlots'(1) << Slot)),
      .end_o      (job_end),
      .access_o   (access),
      .read_data_i(reads_q[SlotReadLatency-1]),
      .upset_o    ()
  );

endmodule
