// SPDX-License-Identifier: MIT

// Fetches single bits of a job's slot for its digits, in the cycles in which the transfer unit
// leaves the slot's port free.
//
// A wrong bit of a scalar or an exponent gives a result that no later check can tell from the right
// one. So each bit is read twice, and the two readings must agree.
module fpgaecc_scanner
  import fpgaecc_job_pkg::*;
  import fpgaecc_prime_pkg::*;
(
    input  logic                 clk_i,
    input  logic                 rst_ni,
    output logic                 ready_o,          // in the next cycle
    input  scan_t                scan_i,
    input  logic                 port_taken_i,
    input  slot_access_t         taken_access_i,
    output slot_access_t         access_o,         // either unit's, a cycle later
    input  logic          [31:0] read_data_i,
    output digit_update_t        digit_o,
    output logic                 flipped_o         // in the cycle before
);

  // A reading on its way from the slot.
  typedef struct packed {
    logic        valid;
    logic        second;
    logic        last;
    logic        zero;
    context_id_t context_id;
    logic        digit;
    logic [4:0]  position;  // in the slot's word
  } reading_t;

  scan_t scan_d, scan;
  reading_t [SlotReadLatency:0] readings_d, readings;
  reading_t arrived;
  logic second, reads, read, value_q, first_value_q, differs_q;
  logic [3:0] flipped;

  assign reads     = scan.valid && !port_taken_i;
  assign arrived   = readings[SlotReadLatency];
  assign flipped_o = |{flipped, differs_q};

  always_comb begin
    scan_d = scan.valid ? scan : scan_i;
    if (reads && second) begin
      scan_d.valid    = scan.bits != 3'd1;
      scan_d.bits     = scan.bits - 1'b1;
      scan_d.position = scan.position + position_t'(signed'(scan.step));
    end

    readings_d = readings << $bits(reading_t);
    readings_d[0] = '{
        valid: reads,
        second: second,
        last: scan.bits == 3'd1,
        zero: scan.zero,
        context_id: scan.context_id,
        digit: scan.digit,
        position: scan.position[4:0]
    };

    ready_o = !scan_d.valid;
    if (!rst_ni) begin
      scan_d.valid = 1'b0;
      for (int n = 0; n <= SlotReadLatency; n++) readings_d[n].valid = 1'b0;
    end
  end

  fpgaecc_guarded_register #($bits({scan, second})) u_scan (
      .clk_i,
      .enable_i (1'b1),
      .d_i      ({scan_d, scan.valid && second != reads}),
      .q_o      ({scan, second}),
      .flipped_o(flipped[0])
  );

  fpgaecc_guarded_register #($bits(readings)) u_readings (
      .clk_i, .enable_i(1'b1), .d_i(readings_d), .q_o(readings), .flipped_o(flipped[1])
  );

  // What goes to the slot is checked when it is read back.
  logic [31:0] data_q;

  assign access_o.data = data_q;

  fpgaecc_guarded_register #($bits(access_o) - $bits(data_q)) u_access (
      .clk_i,
      .enable_i(1'b1),
      .d_i(port_taken_i ? {taken_access_i.slot, taken_access_i.address, taken_access_i.write}
          : {scan.slot, 11'(scan.position >> 5), 2'b00}),
      .q_o      ({access_o.slot, access_o.address, access_o.write}),
      .flipped_o(flipped[2])
  );

  assign digit_o.value = value_q;

  fpgaecc_guarded_register #($bits({read, digit_o}) - $bits(value_q)) u_update (
      .clk_i,
      .enable_i(1'b1),
      .d_i({
        rst_ni && arrived.valid,
        rst_ni && arrived.valid && arrived.second,
        arrived.last,
        arrived.context_id,
        arrived.digit
      }),
      .q_o      ({read, digit_o.valid, digit_o.last, digit_o.context_id, digit_o.digit}),
      .flipped_o(flipped[3])
  );

  always_ff @(posedge clk_i) begin
    data_q    <= taken_access_i.data;
    value_q   <= arrived.valid && !arrived.zero && read_data_i[arrived.position];
    differs_q <= rst_ni && digit_o.valid && value_q != first_value_q;
    if (digit_o.valid || !rst_ni) first_value_q <= 1'b0;
    else if (read) first_value_q <= value_q;
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni && scan_i.valid) begin
      scan_comes_only_when_idle: assert (!scan.valid);
      scan_takes_at_least_one_bit: assert (scan_i.bits != '0);
    end
  end
`endif

endmodule
