// SPDX-License-Identifier: MIT

// The AXI4-Lite handshake rules, for fpgaecc_axil_port under any master that keeps them.
module fpgaecc_axil_proof
  import fpgaecc_frontend_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input address_t    s_axi_awaddr,
    input logic        s_axi_awvalid,
    input logic [31:0] s_axi_wdata,
    input logic [3:0]  s_axi_wstrb,
    input logic        s_axi_wvalid,
    input logic        s_axi_bready,
    input address_t    s_axi_araddr,
    input logic        s_axi_arvalid,
    input logic        s_axi_rready,

    input logic        write_ready_i,
    input logic [31:0] read_data_i
);

  localparam int ReadLatency = fpgaecc_job_pkg::SlotReadLatency;

  logic s_axi_awready, s_axi_wready, s_axi_bvalid, s_axi_arready, s_axi_rvalid;
  logic [1:0] s_axi_bresp, s_axi_rresp;
  logic [31:0] s_axi_rdata, write_data_o;
  logic write_valid_o, read_o, flipped_o;
  address_t write_address_o, read_address_o;
  logic [3:0] write_bytes_o;

  fpgaecc_axil_port #(.ReadLatency(ReadLatency)) u_port (.*);

  logic aw, w, b, ar, r, written;

  assign aw      = s_axi_awvalid && s_axi_awready;
  assign w       = s_axi_wvalid && s_axi_wready;
  assign b       = s_axi_bvalid && s_axi_bready;
  assign ar      = s_axi_arvalid && s_axi_arready;
  assign r       = s_axi_rvalid && s_axi_rready;
  assign written = write_valid_o && write_ready_i;

  // What the bus has carried: transfers not yet passed on or answered, and the newest of each.
  logic started_q = 1'b0;
  logic [1:0] addresses_q, words_q, writes_q, reads_q;
  logic [2:0] read_wait_q;
  address_t write_address_q, read_address_q;
  logic [35:0] word_q;
  logic [31:0] rdata_q;
  logic b_stalled_q, r_stalled_q, was_reset_q;

  always_ff @(posedge clk_i) begin
    started_q   <= 1'b1;
    was_reset_q <= !rst_ni;
    addresses_q <= addresses_q + 2'(aw) - 2'(written);
    words_q     <= words_q + 2'(w) - 2'(written);
    writes_q    <= writes_q + 2'(written) - 2'(b);
    reads_q     <= reads_q + 2'(ar) - 2'(r);
    read_wait_q <= reads_q != '0 && !s_axi_rvalid ? read_wait_q + 1'b1 : '0;
    b_stalled_q <= s_axi_bvalid && !s_axi_bready;
    r_stalled_q <= s_axi_rvalid && !s_axi_rready;
    rdata_q     <= s_axi_rdata;
    if (aw) write_address_q <= s_axi_awaddr & ~address_t'(3);
    if (w) word_q <= {s_axi_wstrb, s_axi_wdata};
    if (ar) read_address_q <= s_axi_araddr & ~address_t'(3);
    if (!rst_ni) begin
      {addresses_q, words_q, writes_q, reads_q, read_wait_q} <= '0;
      {b_stalled_q, r_stalled_q} <= '0;
    end
  end

  always_comb begin
    if (!started_q) assume (!rst_ni);

    if (started_q) begin
      if (was_reset_q) quiet_after_reset : assert (!s_axi_bvalid && !s_axi_rvalid);
      always_okay : assert (s_axi_bresp == '0 && s_axi_rresp == '0);

      // A response stays until it is taken.
      if (b_stalled_q) b_stays : assert (s_axi_bvalid);
      if (r_stalled_q) r_stays : assert (s_axi_rvalid && s_axi_rdata == rdata_q);

      // Each request gets exactly one response, and only after the whole request.
      one_b_for_each_write : assert (writes_q == 2'(s_axi_bvalid));
      no_r_unasked : assert (!s_axi_rvalid || reads_q == 2'd1);
      if (write_valid_o) begin
        write_is_the_masters :
        assert (addresses_q == 2'd1 && words_q == 2'd1 && write_address_o == write_address_q
                && {write_bytes_o, write_data_o} == word_q);
      end
      if (read_o) read_is_the_masters : assert (reads_q == 2'd1 && read_address_o == read_address_q);

      // The port waits for nothing but the master and write_ready_i.
      takes_an_address : assert (s_axi_awready == (addresses_q == '0));
      takes_a_word : assert (s_axi_wready == (words_q == '0));
      takes_a_read : assert (s_axi_arready == (reads_q == '0));
      if (addresses_q != '0 && words_q != '0 && !s_axi_bvalid) passes_on : assert (write_valid_o);
      answers_a_read_in_time : assert (int'(read_wait_q) <= ReadLatency + 1);

      no_result_lingers : assert (s_axi_rvalid || s_axi_rdata == '0);

      if (rst_ni) begin
        data_before_address : cover (aw && words_q != '0);
        address_before_data : cover (w && addresses_q != '0);
        both_responses_after_stalls : cover (b && b_stalled_q && r && r_stalled_q);
        second_write_behind_a_response : cover (s_axi_bvalid && addresses_q != '0 && words_q != '0);
      end
    end
  end

endmodule
