// SPDX-License-Identifier: MIT

// The registers that show where the cycles go: ACTIVITY and ACCESSES.
//
// read_data_o has the register from the cycle after read_i until the next read, and zero for any
// other address. They count only events whose times follow from public values.
module fpgaecc_profile
  import fpgaecc_regs_pkg::*;
  import fpgaecc_job_pkg::*;
  import fpgaecc_frontend_pkg::*;
#(
    parameter int Engines = 1
) (
    input logic clk_i,
    input logic rst_ni,

    input activity_t [Engines-1:0] activity_i,
    input logic                    written_i,   // one cycle for each write on the bus

    input  logic        read_i,
    input  address_t    read_address_i,
    output logic [31:0] read_data_o
);

  localparam int Kinds = $bits(activity_t);

  typedef logic [$clog2(Engines + 1)-1:0] count_t;

  logic [Kinds-1:0] active_q[Engines];
  count_t engines_q[Kinds];
  logic [31:0] cycles_q[Kinds], accesses_q;
  logic [1:0] accessed_q;

  function automatic count_t engines_doing(logic [$clog2(Kinds)-1:0] kind);
    engines_doing = '0;
    for (int e = 0; e < Engines; e++) engines_doing += count_t'(active_q[e][kind]);
  endfunction

  always_ff @(posedge clk_i) begin
    for (int e = 0; e < Engines; e++) begin
      active_q[e][ActivityMultiplier] <= rst_ni && activity_i[e].multiplier;
      active_q[e][ActivityAdder]      <= rst_ni && activity_i[e].adder;
      active_q[e][ActivityInverter]   <= rst_ni && activity_i[e].inverter;
      active_q[e][ActivityTransfer]   <= rst_ni && activity_i[e].transfer;
      active_q[e][ActivityWaiting]    <= rst_ni && activity_i[e].waiting;
    end
    for (int kind = 0; kind < Kinds; kind++) begin
      engines_q[kind] <= engines_doing($clog2(Kinds)'(kind));
      cycles_q[kind]  <= rst_ni ? cycles_q[kind] + 32'(engines_q[kind]) : '0;
    end
    accessed_q <= rst_ni ? 2'(written_i) + 2'(read_i) : '0;
    accesses_q <= rst_ni ? accesses_q + 32'(accessed_q) : '0;

    if (read_i) begin
      read_data_o <= int'(read_address_i) == RegAccesses ? accesses_q : '0;
      for (int kind = 0; kind < Kinds; kind++) begin
        if (int'(read_address_i) == RegActivity + 4 * kind) read_data_o <= cycles_q[kind];
      end
    end
  end

endmodule
