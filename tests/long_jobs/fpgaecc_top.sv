// SPDX-License-Identifier: MIT

// The product's front end with one engine of a kind that the product does not have.
//
// The engine takes s = 33 s + word through every word below the first result. Then it fills the rest
// of the job's blocks with s, 33 s + 1 and so on. So each result depends on the value and the place
// of every operand.
module fpgaecc_top
  import fpgaecc_regs_pkg::*;
  import fpgaecc_job_pkg::*;
  import fpgaecc_frontend_pkg::*;
#(
    parameter int Slots = 3
) (
    input  logic        clk_i, rst_ni,
    output logic        irq_o,
    input  logic [17:0] s_axi_awaddr, s_axi_araddr,
    input  logic [2:0]  s_axi_awprot, s_axi_arprot,
    input  logic [31:0] s_axi_wdata,
    input  logic [3:0]  s_axi_wstrb,
    input  logic        s_axi_awvalid, s_axi_wvalid, s_axi_bready, s_axi_arvalid, s_axi_rready,
    output logic        s_axi_awready, s_axi_wready, s_axi_bvalid, s_axi_arready, s_axi_rvalid,
    output logic [1:0]  s_axi_bresp, s_axi_rresp,
    output logic [31:0] s_axi_rdata
);

  localparam engine_info_t Info = '{
      kind: KindStirrer, contexts: 8'd1, opcodes: StirrerOperations, cycle_bound: 32'd4096,
      default: '0
  };

  logic engine_rst_n, job_valid, busy_q, writes, ends;
  logic [31:0] read_data, stirred_q;
  job_t job, job_q;
  job_end_t job_end;
  slot_access_t access;
  int cycle_q, word;  // `word` is the one whose read arrives, or that is written

  fpgaecc_frontend #(
      .Slots    (Slots),
      .LongSlots((Info.opcodes & LongOperations) != '0),
      .Name     ("stirrer")
  ) u_frontend (
      .engine_rst_no(engine_rst_n),
      .info_i       (Info),
      .job_valid_o  (job_valid),
      .job_ready_i  (!busy_q),
      .job_o        (job),
      .abort_o      (),
      .end_i        (job_end),
      .access_i     (access),
      .upset_i      ('0),
      .activity_i   ('0),
      .read_data_o  (read_data),
      .*
  );

  assign word    = cycle_q - SlotReadLatency;
  assign ends    = busy_q && word == PageWords << LongOperations[job_q.opcode[4:0]];
  assign writes  = busy_q && !ends && word >= BlockWords * int'(first_result_of(job_q.opcode));
  assign job_end = '{valid: ends, slot: job_q.slot, code: StatusOk};
  assign access  = '{
          slot: job_q.slot, address: 11'(writes ? word : cycle_q), write: {2{writes}}, data: stirred_q
      };

  always_ff @(posedge clk_i) begin
    cycle_q <= busy_q ? cycle_q + 1 : 0;
    if (word >= 0) stirred_q <= 33 * stirred_q + (writes ? 1 : read_data);
    if (!busy_q) {busy_q, job_q, stirred_q} <= {job_valid, job, 32'b0};
    if (ends || !engine_rst_n) busy_q <= 1'b0;
  end

endmodule
