// SPDX-License-Identifier: MIT

// The whole device: an AXI4-Lite slave with job slots, and the engines behind it.
//
// docs/reference/registers.md gives the host's view. There is one clock. rst_ni is synchronous and
// lasts two cycles or more. irq_o is a level, active high. The protection bits are ignored.
module fpgaecc_top
  import fpgaecc_regs_pkg::*;
  import fpgaecc_job_pkg::*;
  import fpgaecc_frontend_pkg::*;
  import fpgaecc_rom_pkg::*;
#(
    // hw/configs/__init__.py describes these.
    parameter int           PrimeEngines   = 1,
    parameter int           Contexts       = 4,
    parameter int           Multiplier     = int'(MultiplierKaratsuba),
    parameter int           MultiplierSize = 0,
    parameter int           UltraRam       = 0,
    parameter int           UltraSlots     = 0,
    parameter int           BinaryEngines  = 0,
    parameter int           BinaryKind     = int'(MultiplierHpecc),
    parameter int           BinaryWidth    = 0,
    parameter int           FieldM         = 0,
    parameter int           FieldK3        = 0,
    parameter int           FieldK2        = 0,
    parameter int           FieldK1        = 0,
    parameter int           MlkemEngines   = 0,
    parameter int           Slots          = 8,
    parameter logic [127:0] Name           = "prime"  // up to 16 characters
) (
    input  logic clk_i,
    input  logic rst_ni,
    output logic irq_o,

    input  logic [17:0] s_axi_awaddr,
    input  logic [2:0]  s_axi_awprot,
    input  logic        s_axi_awvalid,
    output logic        s_axi_awready,
    input  logic [31:0] s_axi_wdata,
    input  logic [3:0]  s_axi_wstrb,
    input  logic        s_axi_wvalid,
    output logic        s_axi_wready,
    output logic [1:0]  s_axi_bresp,
    output logic        s_axi_bvalid,
    input  logic        s_axi_bready,
    input  logic [17:0] s_axi_araddr,
    input  logic [2:0]  s_axi_arprot,
    input  logic        s_axi_arvalid,
    output logic        s_axi_arready,
    output logic [31:0] s_axi_rdata,
    output logic [1:0]  s_axi_rresp,
    output logic        s_axi_rvalid,
    input  logic        s_axi_rready
);

  localparam int FirstMlkem = PrimeEngines + BinaryEngines;
  localparam int Engines = FirstMlkem + MlkemEngines;
  localparam int ModulusBits =
      fpgaecc_prime_pkg::modulus_bits(Contexts, 8'(Multiplier), MultiplierSize, RomModulusBits);

  localparam engine_info_t PrimeInfo = '{
      kind: KindPrime,
      multiplier: 8'(Multiplier),
      contexts: 8'(Contexts),
      opcodes: PrimeOpcodes,
      flags: fpgaecc_microcode_pkg::PrimeFlags,
      modulus_bits: 16'(ModulusBits),
      curve_bits: 16'(fpgaecc_microcode_pkg::MaxCurveBits),
      prime_bits: 16'(ModulusBits < RomPrimeBits ? ModulusBits : RomPrimeBits),
      field_m: '0,
      field_k3: '0,
      field_k2: '0,
      field_k1: '0,
      cycle_bound: fpgaecc_prime_pkg::cycle_bound(Contexts, 8'(Multiplier), MultiplierSize),
      curves: PrimeCurves
  };

  // ECDSA's steps on a prime engine are together shorter than its longest job.
  localparam logic [32:0] BinaryBound = BinaryEngines == 0 ? '0 : 33'(PrimeInfo.cycle_bound)
      + 33'(fpgaecc_binary_pkg::cycle_bound(8'(BinaryKind), FieldM, BinaryWidth));

  localparam logic [31:0] Opcodes = PrimeInfo.opcodes
      | (BinaryEngines == 0 ? '0 : fpgaecc_binary_pkg::BinaryOpcodes)
      | (MlkemEngines == 0 ? '0 : MlkemOperations);

  if (PrimeEngines < 1 || PrimeEngines > EngineCount) begin : gen_bad_prime_engines
    $fatal(1, "fpgaecc_top: PrimeEngines must be from 1 to 16");
  end
  if (BinaryEngines < 0 || FirstMlkem > EngineCount) begin : gen_bad_binary_engines
    $fatal(1, "fpgaecc_top: BinaryEngines must be from 0 to 16 - PrimeEngines");
  end
  if (MlkemEngines < 0 || MlkemEngines > 0 && Engines > EngineCount) begin : gen_bad_mlkem_engines
    $fatal(1, "fpgaecc_top: MlkemEngines must be from 0 to 16 less the other engines");
  end
  if (PrimeInfo.opcodes[5'(OpPolyMul)] && !fpgaecc_multiplier_pkg::has_polynomials(8'(Multiplier)))
  begin : gen_bad_rom
    $fatal(1, "fpgaecc_top: the ROM has POLY_MUL, but the Multiplier takes no polynomials");
  end

  logic unused_protection;
  assign unused_protection = ^{s_axi_awprot, s_axi_arprot};

  logic [Engines-1:0] engine_rst_n;
  engine_info_t [Engines-1:0] info;
  logic [Engines-1:0] job_valid, job_ready, upset;
  job_t job;
  logic [MaxSlots-1:0] aborting;
  job_end_t [Engines-1:0] job_end;
  slot_access_t [Engines-1:0] access;
  activity_t [Engines-1:0] activity;
  logic [Engines-1:0][31:0] read_data;

  fpgaecc_frontend #(
      .Slots    (Slots),
      .LongSlots((Opcodes & LongOperations) != '0),
      .UltraRam (UltraSlots != 0),
      .Engines  (Engines),
      .Name     (Name)
  ) u_frontend (
      .engine_rst_no(engine_rst_n),
      .info_i       (info),
      .job_valid_o  (job_valid),
      .job_ready_i  (job_ready),
      .job_o        (job),
      .abort_o      (aborting),
      .end_i        (job_end),
      .access_i     (access),
      .upset_i      (upset),
      .activity_i   (activity),
      .read_data_o  (read_data),
      .*
  );

  for (genvar e = 0; e < PrimeEngines; e++) begin : gen_prime
    job_t engine_job;
    job_end_t engine_end;
    logic [31:0] engine_data;
    logic curves_flipped, engine_flipped, repairing;

    assign info[e]  = PrimeInfo;
    assign upset[e] = curves_flipped || engine_flipped;

    fpgaecc_held_curves #(
        .Slots(Slots)
    ) u_curves (
        .clk_i,
        .rst_ni     (engine_rst_n[e]),
        .taken_i    (job_valid[e] && job_ready[e]),
        .job_i      (job),
        .job_o      (engine_job),
        .end_i      (engine_end),
        .end_o      (job_end[e]),
        .access_i   (access[e]),
        .slot_data_i(read_data[e]),
        .read_data_o(engine_data),
        .repairing_o(repairing),
        .flipped_o  (curves_flipped)
    );

    fpgaecc_prime_engine #(
        .Contexts      (Contexts),
        .Multiplier    (8'(Multiplier)),
        .UltraRam      (UltraRam != 0),
        .MultiplierSize(MultiplierSize)
    ) u_engine (
        .clk_i,
        .rst_ni     (engine_rst_n[e]),
        .job_valid_i(job_valid[e]),
        .job_ready_o(job_ready[e]),
        .job_i      (engine_job),
        .pause_i    (repairing),
        .abort_i    (aborting),
        .end_o      (engine_end),
        .access_o   (access[e]),
        .read_data_i(engine_data),
        .activity_o (activity[e]),
        .upset_o    (engine_flipped)
    );
  end

  for (genvar e = PrimeEngines; e < FirstMlkem; e++) begin : gen_binary
    assign info[e] = '{
            kind: KindBinary,
            multiplier: 8'(BinaryKind),
            contexts: 8'd1,
            opcodes: fpgaecc_binary_pkg::BinaryOpcodes,
            // That flag stays in the slot, for ECDSA's steps on a prime engine.
            flags: fpgaecc_binary_pkg::BinaryFlags | 8'b1 << FlagKnownPrimes,
            modulus_bits: 16'(FieldM),
            curve_bits: 16'(FieldM),
            prime_bits: '0,
            field_m: 16'(FieldM),
            field_k3: 16'(FieldK3),
            field_k2: 16'(FieldK2),
            field_k1: 16'(FieldK1),
            cycle_bound: BinaryBound[32] ? '1 : BinaryBound[31:0],
            curves: '0
        };
    assign activity[e] = '0;

    fpgaecc_binary_engine #(
        .Kind (8'(BinaryKind)),
        .M    (FieldM),
        .K3   (FieldK3),
        .K2   (FieldK2),
        .K1   (FieldK1),
        .Width(BinaryWidth)
    ) u_engine (
        .clk_i,
        .rst_ni     (engine_rst_n[e]),
        .job_valid_i(job_valid[e]),
        .job_ready_o(job_ready[e]),
        .job_i      (job),
        .abort_i    (aborting),
        .end_o      (job_end[e]),
        .access_o   (access[e]),
        .read_data_i(read_data[e]),
        .upset_o    (upset[e])
    );
  end

  for (genvar e = FirstMlkem; e < Engines; e++) begin : gen_mlkem
    assign info[e] = '{
            kind: KindMlkem,
            contexts: 8'd1,
            opcodes: MlkemOperations,
            modulus_bits: 16'd1024,
            cycle_bound: fpgaecc_mlkem_pkg::MlkemCycleBound,
            default: '0
        };
    assign activity[e] = '0;

    fpgaecc_mlkem_engine u_engine (
        .clk_i,
        .rst_ni     (engine_rst_n[e]),
        .job_valid_i(job_valid[e]),
        .job_ready_o(job_ready[e]),
        .job_i      (job),
        .abort_i    (aborting),
        .end_o      (job_end[e]),
        .access_o   (access[e]),
        .read_data_i(read_data[e]),
        .upset_o    (upset[e])
    );
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin
      reset_lasts_two_cycles: assert ($past(rst_ni) || !$past(rst_ni, 2))
      else $error("the pipelines would keep part of their state");
    end
  end
`endif

endmodule
