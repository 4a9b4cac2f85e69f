// SPDX-License-Identifier: MIT

// The global registers that change: scratch, control, interrupt and counters.
//
// read_data_o has the register from the cycle after read_i until the next read, and zero for any
// other address. CONTROL.reset changes none of these registers.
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

    output logic irq_o,
    output logic job_rst_no  // from the cycle after rst_ni or CONTROL.reset, for two or more
);

  logic [31:0] scratch_q, irq_enable_q;
  logic [15:0] irq_delay_q, delay_left_q;
  logic reset_now, reset_q, irq_due, backed_up_q;

  // Low from power-up, so that no assertion looks at a slot or an engine before its first reset.
  logic job_rst_nq = 1'b0;

  assign job_rst_no = job_rst_nq;
  assign irq_due = (done_i & irq_enable_q[Slots-1:0]) != '0;

  assign reset_now = !rst_ni || (write_i && int'(write_address_i) == RegControl &&
                                 write_bytes_i[ControlResetLsb/8] && write_data_i[ControlResetLsb]);

  always_ff @(posedge clk_i) begin
    reset_q    <= reset_now;
    job_rst_nq <= !(reset_now || reset_q);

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
        if (write_bytes_i[b] && int'(write_address_i) == RegIrqEnable) begin
          irq_enable_q[8*b+:8] <= write_data_i[8*b+:8];
        end
      end
      for (int b = 0; b < 2; b++) begin
        if (write_bytes_i[b] && int'(write_address_i) == RegIrqDelay) begin
          irq_delay_q[8*b+:8] <= write_data_i[8*b+:8];
        end
      end
    end

    if (!rst_ni) begin
      scratch_q    <= '0;
      irq_enable_q <= '0;
      irq_delay_q  <= '0;
      irq_o        <= 1'b0;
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
        RegIrqEnable:      read_data_o <= irq_enable_q;
        RegIrqDelay:       read_data_o <= 32'(irq_delay_q);
        RegDone:           read_data_o <= 32'(done_i);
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
