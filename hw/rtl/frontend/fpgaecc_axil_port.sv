// SPDX-License-Identifier: MIT

// An AXI4-Lite slave that passes on one write and one read at a time, independently.
//
// Every response is OKAY, since an error response is a fatal abort on an ARM host. No AXI
// output depends on an input in the same cycle. Addresses are rounded down to a word.
//
// A write is offered until it is accepted, and its response follows in the next cycle. Writes are
// at least two cycles apart. A read is one cycle long, and its data is taken ReadLatency cycles
// later; the address stays until then.
//
// A flip in the handshakes would hang the host's bus, so their state has three copies that vote. A
// flip in an address or a word shows on flipped_o.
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
    input  logic [31:0] read_data_i,

    output logic flipped_o
);

  localparam logic [1:0] Okay = 2'b00;
  localparam address_t WordMask = ~address_t'(3);

  if (ReadLatency < 1) begin : gen_bad_latency
    $fatal(1, "fpgaecc_axil_port: ReadLatency must be at least 1");
  end

  typedef struct packed {
    logic                 awready;
    logic                 wready;
    logic                 bvalid;
    logic                 arready;
    logic                 rvalid;
    logic [ReadLatency:0] read_age;  // one-hot: cycles since read_o
  } state_t;

  state_t state, state_d, copies[3];
  logic takes_address, takes_word, takes_read, answers, forgets;
  logic [3:0] flipped;

  for (genvar n = 0; n < 3; n++) begin : gen_copy
    (* keep *) state_t state_q;

    (* keep *) always_ff @(posedge clk_i) state_q <= state_d;
    assign copies[n] = state_q;
  end

  assign state = copies[0] & copies[1] | copies[2] & (copies[0] | copies[1]);

  assign {s_axi_awready, s_axi_wready, s_axi_bvalid} = {state.awready, state.wready, state.bvalid};
  assign {s_axi_arready, s_axi_rvalid, read_o} = {state.arready, state.rvalid, state.read_age[0]};
  assign {s_axi_bresp, s_axi_rresp} = {Okay, Okay};

  assign takes_address = s_axi_awvalid && state.awready;
  assign takes_word    = s_axi_wvalid && state.wready;
  assign takes_read    = s_axi_arvalid && state.arready;
  assign answers       = state.read_age[ReadLatency];
  assign forgets       = state.rvalid && s_axi_rready || !rst_ni;  // a result can be secret
  assign write_valid_o = !state.awready && !state.wready && !state.bvalid;
  assign flipped_o     = flipped != '0;

  always_comb begin
    state_d = state;
    if (takes_address) state_d.awready = 1'b0;
    if (takes_word) state_d.wready = 1'b0;
    if (s_axi_bready) state_d.bvalid = 1'b0;
    if (write_valid_o && write_ready_i) {state_d.awready, state_d.wready, state_d.bvalid} = '1;

    state_d.read_age = {state.read_age[ReadLatency-1:0], takes_read};
    if (takes_read) state_d.arready = 1'b0;
    if (answers) state_d.rvalid = 1'b1;
    if (forgets) {state_d.arready, state_d.rvalid} = 2'b10;

    if (!rst_ni) state_d = '{awready: 1'b1, wready: 1'b1, arready: 1'b1, default: '0};
  end

  fpgaecc_guarded_register #(
      .Width(AddressBits)
  ) u_write_address (
      .clk_i,
      .enable_i (takes_address),
      .d_i      (s_axi_awaddr & WordMask),
      .q_o      (write_address_o),
      .flipped_o(flipped[0])
  );

  fpgaecc_guarded_register #(
      .Width(36)
  ) u_write_word (
      .clk_i,
      .enable_i (takes_word || !rst_ni),
      .d_i      (rst_ni ? {s_axi_wstrb, s_axi_wdata} : '0),
      .q_o      ({write_bytes_o, write_data_o}),
      .flipped_o(flipped[1])
  );

  fpgaecc_guarded_register #(
      .Width(AddressBits)
  ) u_read_address (
      .clk_i,
      .enable_i (takes_read),
      .d_i      (s_axi_araddr & WordMask),
      .q_o      (read_address_o),
      .flipped_o(flipped[2])
  );

  fpgaecc_guarded_register #(
      .Width(32)
  ) u_read_word (
      .clk_i,
      .enable_i (answers || forgets),
      .d_i      (forgets ? '0 : read_data_i),
      .q_o      (s_axi_rdata),
      .flipped_o(flipped[3])
  );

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
      one_read_at_a_time: assert ($onehot0({s_axi_arready, state.read_age, s_axi_rvalid}));
    end
  end
`endif

endmodule
