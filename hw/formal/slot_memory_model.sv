// SPDX-License-Identifier: MIT

// What fpgaecc_slot_memory promises, for the slot's proof: it knows only whether the operands and
// the results hold anything. A wipe takes any time.
module fpgaecc_slot_memory
  import fpgaecc_frontend_pkg::*;
#(
    parameter bit Long  = 1'b0,
    parameter bit Ultra = 1'b0
) (
    input  block_t        first_result_i,
    input  logic          clk_i,
    input  logic          rst_ni,
    input  logic          wipe_operands_i,
    input  logic          wipe_results_i,
    output logic          wiping_o,
    input  logic [3:0]    write_bytes_i,
    input  slot_word_t    write_address_i,
    input  logic [31:0]   write_data_i,
    input  logic          read_i,
    input  slot_word_t    read_address_i,
    output stored_t       read_data_o,
    output logic          flipped_o
);

  logic has_operands_q, has_results_q, wipes_operands_q, wipes_results_q, writes_result;
  block_t first_result_q;

  assign writes_result = is_result(write_address_i, first_result_i);

  assign flipped_o   = 1'b0;
  assign read_data_o = '0;
  assign wiping_o    = wipes_operands_q || wipes_results_q;

  always_ff @(posedge clk_i) begin
    first_result_q <= first_result_i;
    if (!rst_ni) begin
      {wipes_operands_q, wipes_results_q} <= '1;
    end else if (!wiping_o) begin
      {wipes_operands_q, wipes_results_q} <= {wipe_operands_i, wipe_results_i};
      if (write_bytes_i != '0 && writes_result) has_results_q <= 1'b1;
      if (write_bytes_i != '0 && !writes_result) has_operands_q <= 1'b1;
    end else if (write_data_i[0]) begin  // the proof leaves it free
      if (wipes_operands_q) has_operands_q <= 1'b0;
      if (wipes_results_q) has_results_q <= 1'b0;
      {wipes_operands_q, wipes_results_q} <= '0;
    end
  end

  always_comb begin
    if (rst_ni && !wiping_o && (has_operands_q || has_results_q)) begin
      no_operand_becomes_a_result : assert (first_result_i == first_result_q);
    end
    if (wipe_operands_i || wipe_results_i) begin
      if (rst_ni) wipe_finds_it_idle : assert (!wiping_o && write_bytes_i == '0);
    end
  end

endmodule
