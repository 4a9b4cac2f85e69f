// SPDX-License-Identifier: MIT

// The global registers that change: scratch, control, interrupt and counters.
//
// read_data_o has the register from the cycle after read_i until the next read, and zero for any
// other address. CONTROL.reset changes none of these registers.
//
// flipped_i resets the jobs as CONTROL.reset does, and sets upset_o until the host writes that.
// Meanwhile DONE shows every slot, which raises the interrupt.
module fpgaecc_global_regs
  import fpgaecc_regs_pkg::*;
  import fpgaecc_frontend_pkg::*;
#(
    parameter int Slots = 8
) (
    input logic clk_i,
    input logic rst_ni,

    input logic        write_i,
    input address_t    write_address_i,
    input logic [31:0] write_data_i,
    input logic [3:0]  write_bytes_i,

    input  logic        read_i,
    input  address_t    read_address_i,
    output logic [31:0] read_data_o,

    input logic [Slots-1:0] done_i,
    input logic [Slots-1:0] busy_i,
    input logic [Slots-1:0] queued_i,
    input logic [Slots-1:0] ended_i,  // one cycle for each job

    input  logic flipped_i,
    output logic upset_o,
    output logic irq_o,
    output logic next_job_rst_no,
    output logic job_rst_no  // from the cycle after rst_ni or CONTROL.reset, for two or more
);

  logic [31:0] scratch_q, irq_enable;
  logic [15:0] irq_delay_q, delay_left_q;
  logic [Slots-1:0] done;
  logic asked, reset_now, was_reset, flipped_q, upset_q, irq_due, backed_up_q;
  logic [4:0] flipped;
  logic [7:0] settled_q;  // the pipelines that are checked have no reset, and must drain first

  // Low from power-up, so that no assertion looks at a slot before its first reset. The watchdog
  // has a copy, and notices a flip.
  logic job_rst_nq = 1'b0;

  assign asked = write_i && int'(write_address_i) == RegControl
      && write_bytes_i[ControlResetLsb/8] && write_data_i[ControlResetLsb];

  assign reset_now       = !rst_ni || asked || flipped_q;
  assign next_job_rst_no = !(reset_now || was_reset);
  assign job_rst_no      = job_rst_nq;
  assign upset_o         = upset_q;
  assign done            = upset_q ? '1 : done_i;
  assign irq_due         = (done & irq_enable[Slots-1:0]) != '0;

  fpgaecc_guarded_register #(
      .Width(1)
  ) u_reset (
      .clk_i,
      .enable_i (1'b1),
      .d_i      (reset_now),
      .q_o      (was_reset),
      .flipped_o(flipped[4])
  );

  for (genvar b = 0; b < 4; b++) begin : gen_irq_enable
    fpgaecc_guarded_register #(
        .Width(8)
    ) u_byte (
        .clk_i,
        .enable_i (!rst_ni || write_i && write_bytes_i[b] && int'(write_address_i) == RegIrqEnable),
        .d_i      (rst_ni ? write_data_i[8*b+:8] : '0),
        .q_o      (irq_enable[8*b+:8]),
        .flipped_o(flipped[b])
    );
  end

  always_ff @(posedge clk_i) begin
    settled_q  <= {settled_q[6:0], 1'b1};
    flipped_q  <= settled_q[7] && (flipped_i || flipped != '0);
    upset_q    <= flipped_q || upset_q && !asked;
    job_rst_nq <= next_job_rst_no;

    // With two jobs waiting, one is left when an engine takes the next: the host is in time yet.
    backed_up_q <= (queued_i & (queued_i - 1'b1)) != '0;
    irq_o       <= irq_due && (irq_o || !backed_up_q || delay_left_q == '0);
    if (!irq_due) delay_left_q <= irq_delay_q;
    else if (delay_left_q != '0) delay_left_q <= delay_left_q - 1'b1;

    if (write_i) begin
      for (int b = 0; b < 4; b++) begin
        if (write_bytes_i[b] && int'(write_address_i) == RegScratch) begin
          scratch_q[8*b+:8] <= write_data_i[8*b+:8];
        end
      end
      for (int b = 0; b < 2; b++) begin
        if (write_bytes_i[b] && int'(write_address_i) == RegIrqDelay) begin
          irq_delay_q[8*b+:8] <= write_data_i[8*b+:8];
        end
      end
    end

    if (!rst_ni) begin
      {scratch_q, irq_delay_q, irq_o} <= '0;
      {settled_q, flipped_q, upset_q} <= '0;
    end
  end

  typedef logic [$clog2(Slots + 1)-1:0] count_t;

  function automatic count_t count_ones(logic [Slots-1:0] bits);
    count_ones = '0;
    for (int s = 0; s < Slots; s++) count_ones += count_t'(bits[s]);
  endfunction

  // Several jobs can end in one cycle. JOBS has them before a read that follows one of DONE.
  logic [Slots-1:0] ended_q;
  count_t ended_count_q;
  logic [31:0] jobs_q;
  logic busy_q;

  always_ff @(posedge clk_i) begin
    busy_q        <= busy_i != '0;
    ended_q       <= ended_i;
    ended_count_q <= '0;
    if (ended_q != '0) ended_count_q <= count_ones(ended_q);
    jobs_q <= jobs_q + 32'(ended_count_q);

    if (!rst_ni) begin
      busy_q        <= 1'b0;
      ended_q       <= '0;
      ended_count_q <= '0;
      jobs_q        <= '0;
    end
  end

  logic [31:0] cycles_low, cycles_high, busy_low, busy_high;

  fpgaecc_cycle_counter u_cycles (
      .clk_i,
      .rst_ni,
      .enable_i(1'b1),
      .low_o   (cycles_low),
      .high_o  (cycles_high)
  );

  fpgaecc_cycle_counter u_busy_cycles (
      .clk_i,
      .rst_ni,
      .enable_i(busy_q),
      .low_o   (busy_low),
      .high_o  (busy_high)
  );

  always_ff @(posedge clk_i) begin
    if (read_i) begin
      case (int'(read_address_i))
        RegScratch:        read_data_o <= scratch_q;
        RegIrqEnable:      read_data_o <= irq_enable;
        RegIrqDelay:       read_data_o <= 32'(irq_delay_q);
        RegDone:           read_data_o <= 32'(done);
        RegJobs:           read_data_o <= jobs_q;
        RegCycles:         read_data_o <= cycles_low;
        RegCycles + 4:     read_data_o <= cycles_high;
        RegBusyCycles:     read_data_o <= busy_low;
        RegBusyCycles + 4: read_data_o <= busy_high;
        default:           read_data_o <= '0;
      endcase
    end
  end

endmodule
