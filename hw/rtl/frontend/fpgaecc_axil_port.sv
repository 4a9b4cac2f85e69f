// SPDX-License-Identifier: MIT

// An AXI4-Lite slave that passes on one write and one read at a time, independently.
//
// Every response is OKAY, since an error response is a fatal abort on an ARM host. Every AXI
// output comes from a register. Addresses are rounded down to a word.
//
// A write is offered until it is accepted, and its response follows in the next cycle. Writes are
// at least two cycles apart. A read is one cycle long, and its data is taken ReadLatency cycles
// later; the address stays until then.
module fpgaecc_axil_port
  import fpgaecc_frontend_pkg::*;
#(
    parameter int ReadLatency = 3
) (
    input logic clk_i,
    input logic rst_ni,

    input  address_t    s_axi_awaddr,
    input  logic        s_axi_awvalid,
    output logic        s_axi_awready,
    input  logic [31:0] s_axi_wdata,
    input  logic [3:0]  s_axi_wstrb,
    input  logic        s_axi_wvalid,
    output logic        s_axi_wready,
    output logic [1:0]  s_axi_bresp,
    output logic        s_axi_bvalid,
    input  logic        s_axi_bready,
    input  address_t    s_axi_araddr,
    input  logic        s_axi_arvalid,
    output logic        s_axi_arready,
    output logic [31:0] s_axi_rdata,
    output logic [1:0]  s_axi_rresp,
    output logic        s_axi_rvalid,
    input  logic        s_axi_rready,

    output logic        write_valid_o,
    input  logic        write_ready_i,
    output address_t    write_address_o,
    output logic [31:0] write_data_o,
    output logic [3:0]  write_bytes_o,

    output logic        read_o,
    output address_t    read_address_o,
    input  logic [31:0] read_data_i
);

  localparam logic [1:0] Okay = 2'b00;
  localparam address_t WordMask = ~address_t'(3);

  if (ReadLatency < 1) begin : gen_bad_latency
    $fatal(1, "fpgaecc_axil_port: ReadLatency must be at least 1");
  end

  assign s_axi_bresp   = Okay;
  assign write_valid_o = !s_axi_awready && !s_axi_wready && !s_axi_bvalid;

  always_ff @(posedge clk_i) begin
    if (s_axi_awvalid && s_axi_awready) begin
      s_axi_awready   <= 1'b0;
      write_address_o <= s_axi_awaddr & WordMask;
    end
    if (s_axi_wvalid && s_axi_wready) begin
      s_axi_wready  <= 1'b0;
      write_data_o  <= s_axi_wdata;
      write_bytes_o <= s_axi_wstrb;
    end
    if (s_axi_bready) s_axi_bvalid <= 1'b0;
    if (write_valid_o && write_ready_i) begin
      s_axi_awready <= 1'b1;
      s_axi_wready  <= 1'b1;
      s_axi_bvalid  <= 1'b1;
    end
    if (!rst_ni) begin
      s_axi_awready <= 1'b1;
      s_axi_wready  <= 1'b1;
      s_axi_bvalid  <= 1'b0;
      write_data_o  <= '0;
    end
  end

  logic [ReadLatency:0] read_age_q;  // one-hot: cycles since read_o

  assign s_axi_rresp = Okay;
  assign read_o      = read_age_q[0];

  always_ff @(posedge clk_i) begin
    read_age_q <= {read_age_q[ReadLatency-1:0], s_axi_arvalid && s_axi_arready};
    if (s_axi_arvalid && s_axi_arready) begin
      s_axi_arready  <= 1'b0;
      read_address_o <= s_axi_araddr & WordMask;
    end
    if (read_age_q[ReadLatency]) begin
      s_axi_rvalid <= 1'b1;
      s_axi_rdata  <= read_data_i;
    end
    if ((s_axi_rvalid && s_axi_rready) || !rst_ni) begin
      s_axi_arready <= 1'b1;
      s_axi_rvalid  <= 1'b0;
      s_axi_rdata   <= '0;  // a result can be secret
    end
    if (!rst_ni) read_age_q <= '0;
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      write_address_holds_until_ready:
      assert (!$past(rst_ni && s_axi_awvalid && !s_axi_awready)
          || s_axi_awvalid && $stable(s_axi_awaddr));
      write_data_holds_until_ready:
      assert (!$past(rst_ni && s_axi_wvalid && !s_axi_wready)
          || s_axi_wvalid && $stable({s_axi_wdata, s_axi_wstrb}));
      read_address_holds_until_ready:
      assert (!$past(rst_ni && s_axi_arvalid && !s_axi_arready)
          || s_axi_arvalid && $stable(s_axi_araddr));
      one_read_at_a_time: assert ($onehot0({s_axi_arready, read_age_q, s_axi_rvalid}));
    end
  end
`endif

endmodule
