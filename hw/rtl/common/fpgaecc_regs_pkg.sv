// SPDX-License-Identifier: MIT
// Generated from hw/spec by `make generate`. Do not edit.

// The register map and the job's encodings: see docs/reference/registers.md.
package fpgaecc_regs_pkg;
  // verilator lint_off UNUSEDPARAM

  localparam logic [31:0] Magic = 32'h46454343;
  localparam logic [31:0] VersionMinor = 32'h00;
  localparam logic [31:0] VersionMajor = 32'h01;
  localparam int WindowBytes = 'h40000;

  // Byte offsets. Those of an engine's or a slot's registers are within its stride.
  localparam int RegMagic = 'h00;
  localparam int RegVersion = 'h04;
  localparam int RegTopology = 'h08;
  localparam int RegScratch = 'h0C;
  localparam int RegControl = 'h10;
  localparam int RegIrqEnable = 'h14;
  localparam int RegDone = 'h18;
  localparam int RegJobs = 'h1C;
  localparam int RegCycles = 'h20;
  localparam int RegBusyCycles = 'h28;
  localparam int RegAccesses = 'h30;
  localparam int RegIrqDelay = 'h34;
  localparam int RegName = 'h40;
  localparam int RegActivity = 'h60;
  localparam int RegEngineIdentity = 'h00;
  localparam int RegEngineOperations = 'h04;
  localparam int RegEngineFlags = 'h08;
  localparam int RegEngineLimits = 'h0C;
  localparam int RegEngineCrtLimits = 'h10;
  localparam int RegEngineFieldHigh = 'h14;
  localparam int RegEngineFieldLow = 'h18;
  localparam int RegEngineCycleBound = 'h1C;
  localparam int RegEngineCurves = 'h20;
  localparam int RegEngineKindName = 'h24;
  localparam int RegSlotSizesLow = 'h00;
  localparam int RegSlotSizesHigh = 'h04;
  localparam int RegSlotCommand = 'h08;
  localparam int RegSlotStatus = 'h0C;
  localparam int RegSlotCycles = 'h10;
  localparam int RegSlotControl = 'h14;
  localparam int RegSlotFirstResult = 'h18;
  localparam int RegSlotPage = 'h1C;
  localparam int EngineBase = 'h400;
  localparam int EngineStride = 'h40;
  localparam int EngineCount = 16;
  localparam int SlotBase = 'h1000;
  localparam int SlotStride = 'h40;
  localparam int SlotCount = 32;
  localparam int DataBase = 'h20000;
  localparam int DataStride = 'h1000;
  localparam int DataCount = 32;

  localparam int VersionMinorLsb = 0;
  localparam int VersionMinorWidth = 16;
  localparam int VersionMajorLsb = 16;
  localparam int VersionMajorWidth = 16;
  localparam int TopologySlotsLsb = 0;
  localparam int TopologySlotsWidth = 8;
  localparam int TopologyEnginesLsb = 8;
  localparam int TopologyEnginesWidth = 8;
  localparam int TopologyLongSlotsLsb = 16;
  localparam int TopologyLongSlotsWidth = 1;
  localparam int ControlResetLsb = 0;
  localparam int ControlResetWidth = 1;
  localparam int IrqDelayCyclesLsb = 0;
  localparam int IrqDelayCyclesWidth = 16;
  localparam int EngineIdentityKindLsb = 0;
  localparam int EngineIdentityKindWidth = 8;
  localparam int EngineIdentityMultiplierLsb = 8;
  localparam int EngineIdentityMultiplierWidth = 8;
  localparam int EngineIdentityContextsLsb = 16;
  localparam int EngineIdentityContextsWidth = 8;
  localparam int EngineFlagsFlagsLsb = 0;
  localparam int EngineFlagsFlagsWidth = 8;
  localparam int EngineLimitsModulusBitsLsb = 0;
  localparam int EngineLimitsModulusBitsWidth = 16;
  localparam int EngineLimitsCurveBitsLsb = 16;
  localparam int EngineLimitsCurveBitsWidth = 16;
  localparam int EngineCrtLimitsPrimeBitsLsb = 0;
  localparam int EngineCrtLimitsPrimeBitsWidth = 16;
  localparam int EngineFieldHighMLsb = 0;
  localparam int EngineFieldHighMWidth = 16;
  localparam int EngineFieldHighK3Lsb = 16;
  localparam int EngineFieldHighK3Width = 16;
  localparam int EngineFieldLowK2Lsb = 0;
  localparam int EngineFieldLowK2Width = 16;
  localparam int EngineFieldLowK1Lsb = 16;
  localparam int EngineFieldLowK1Width = 16;
  localparam int SlotSizesLowSize0Lsb = 0;
  localparam int SlotSizesLowSize0Width = 16;
  localparam int SlotSizesLowSize1Lsb = 16;
  localparam int SlotSizesLowSize1Width = 16;
  localparam int SlotSizesHighSize2Lsb = 0;
  localparam int SlotSizesHighSize2Width = 16;
  localparam int SlotSizesHighSize3Lsb = 16;
  localparam int SlotSizesHighSize3Width = 16;
  localparam int SlotCommandOpcodeLsb = 0;
  localparam int SlotCommandOpcodeWidth = 8;
  localparam int SlotCommandFlagsLsb = 8;
  localparam int SlotCommandFlagsWidth = 8;
  localparam int SlotCommandCurveLsb = 16;
  localparam int SlotCommandCurveWidth = 8;
  localparam int SlotCommandTagLsb = 24;
  localparam int SlotCommandTagWidth = 8;
  localparam int SlotStatusCodeLsb = 0;
  localparam int SlotStatusCodeWidth = 8;
  localparam int SlotStatusStateLsb = 8;
  localparam int SlotStatusStateWidth = 3;
  localparam int SlotStatusTagLsb = 24;
  localparam int SlotStatusTagWidth = 8;
  localparam int SlotControlAbortLsb = 0;
  localparam int SlotControlAbortWidth = 1;
  localparam int SlotControlFreeLsb = 1;
  localparam int SlotControlFreeWidth = 1;
  localparam int SlotFirstResultBlockLsb = 0;
  localparam int SlotFirstResultBlockWidth = 6;
  localparam int SlotPageUpperLsb = 0;
  localparam int SlotPageUpperWidth = 1;

  localparam logic [7:0] OpModMul = 8'h01;
  localparam logic [7:0] OpModAdd = 8'h02;
  localparam logic [7:0] OpModSub = 8'h03;
  localparam logic [7:0] OpModExp = 8'h04;
  localparam logic [7:0] OpRsaPrivate = 8'h05;
  localparam logic [7:0] OpRsaCrt = 8'h06;
  localparam logic [7:0] OpPolyMul = 8'h07;
  localparam logic [7:0] OpPointMul = 8'h08;
  localparam logic [7:0] OpPointCheck = 8'h09;
  localparam logic [7:0] OpEcdsaSign = 8'h0A;
  localparam logic [7:0] OpEcdsaVerify = 8'h0B;
  localparam logic [7:0] OpX25519 = 8'h0C;
  localparam logic [7:0] OpEd25519BaseMul = 8'h0D;
  localparam logic [7:0] OpEd25519Verify = 8'h0E;
  localparam logic [7:0] OpFieldMul = 8'h10;
  localparam logic [7:0] OpBinaryPointMul = 8'h11;
  localparam logic [7:0] OpBinaryPointCheck = 8'h12;
  localparam logic [7:0] OpBinaryEcdsaSign = 8'h13;
  localparam logic [7:0] OpBinaryEcdsaVerify = 8'h14;
  localparam logic [7:0] OpMlkemKeygen = 8'h15;
  localparam logic [7:0] OpMlkemEncaps = 8'h16;
  localparam logic [7:0] OpMlkemDecaps = 8'h17;

  localparam logic [7:0] StepSignFinish = 8'h18;
  localparam logic [7:0] StepVerifyScalars = 8'h19;
  localparam logic [7:0] StepVerifyPoints = 8'h1A;
  localparam logic [7:0] StepVerifyFinish = 8'h1B;

  localparam logic [4:0] CurveExplicit = 5'h00;
  localparam logic [4:0] CurveP256 = 5'h01;
  localparam logic [4:0] CurveP384 = 5'h02;
  localparam logic [4:0] CurveP521 = 5'h03;

  localparam int FlagPublicExponent = 0;
  localparam int FlagSubgroup = 1;
  localparam int FlagMasked = 2;
  localparam int FlagKnownPrimes = 3;
  localparam int FlagVerifying = 4;

  localparam logic [7:0] StatusNone = 8'h00;
  localparam logic [7:0] StatusBadOpcode = 8'h01;
  localparam logic [7:0] StatusBadFlags = 8'h02;
  localparam logic [7:0] StatusBadCurveId = 8'h03;
  localparam logic [7:0] StatusBadSize = 8'h04;
  localparam logic [7:0] StatusBadModulus = 8'h05;
  localparam logic [7:0] StatusOperandRange = 8'h06;
  localparam logic [7:0] StatusBadCurve = 8'h07;
  localparam logic [7:0] StatusCoordinateRange = 8'h08;
  localparam logic [7:0] StatusNotOnCurve = 8'h09;
  localparam logic [7:0] StatusNotInSubgroup = 8'h0A;
  localparam logic [7:0] StatusScalarRange = 8'h0B;
  localparam logic [7:0] StatusNonceRange = 8'h0C;
  localparam logic [7:0] StatusSignatureRange = 8'h0D;
  localparam logic [7:0] StatusAtInfinity = 8'h0E;
  localparam logic [7:0] StatusRetry = 8'h0F;
  localparam logic [7:0] StatusCheckFailed = 8'h10;
  localparam logic [7:0] StatusAborted = 8'h11;
  localparam logic [7:0] StatusWrongField = 8'h12;
  localparam logic [7:0] StatusZeroX = 8'h13;
  localparam logic [7:0] StatusSmallOrder = 8'h14;
  localparam logic [7:0] StatusKeyRange = 8'h15;
  localparam logic [7:0] StatusKeyHash = 8'h16;
  localparam logic [7:0] StatusOk = 8'hA5;

  localparam logic [2:0] StateFree = 3'h01;
  localparam logic [2:0] StateQueued = 3'h02;
  localparam logic [2:0] StateRunning = 3'h03;
  localparam logic [2:0] StateWiping = 3'h04;
  localparam logic [2:0] StateDone = 3'h05;
  localparam logic [2:0] StateUpset = 3'h07;

  localparam logic [7:0] KindPrime = 8'h01;
  localparam logic [7:0] KindBinary = 8'h02;
  localparam logic [7:0] KindMlkem = 8'h03;

  localparam logic [7:0] MultiplierKaratsuba = 8'h01;
  localparam logic [7:0] MultiplierKaratsubaDfp = 8'h02;
  localparam logic [7:0] MultiplierCios = 8'h03;
  localparam logic [7:0] MultiplierCsa = 8'h04;
  localparam logic [7:0] MultiplierHpecc = 8'h05;
  localparam logic [7:0] MultiplierLlecc = 8'h06;
  localparam logic [7:0] MultiplierLfsr = 8'h07;

  localparam int ActivityMultiplier = 0;
  localparam int ActivityAdder = 1;
  localparam int ActivityInverter = 2;
  localparam int ActivityTransfer = 3;
  localparam int ActivityWaiting = 4;

  // A bit for each opcode: of one kind of engine; of those that take a curve's id, that
  // need a long slot, and that make a result from a secret; and of the steps.
  localparam logic [31:0] PrimeOperations = 32'h7FFE;
  localparam logic [31:0] BinaryOperations = 32'h1F0000;
  localparam logic [31:0] MlkemOperations = 32'hE00000;
  localparam logic [31:0] HeldCurveOperations = 32'hF00;
  localparam logic [31:0] LongOperations = 32'hE00000;
  localparam logic [31:0] PrivateOperations = 32'hEB35FE;
  localparam logic [31:0] StepOpcodes = 32'hF000000;

  localparam int BlockBytes = 128;
  localparam int BlockModulus = 0;
  localparam int BlockInput = 4;
  localparam int BlockSecond = 8;
  localparam int BlockResult = 28;
  localparam int BlockExponent = 8;
  localparam int BlockPrivateExponent = 12;
  localparam int BlockCrtP = 12;
  localparam int BlockCrtQ = 15;
  localparam int BlockCrtDp = 18;
  localparam int BlockCrtDq = 21;
  localparam int BlockCrtQinv = 24;
  localparam int BlockCurveP = 0;
  localparam int BlockCurveA = 1;
  localparam int BlockCurveB = 2;
  localparam int BlockCurveN = 3;
  localparam int BlockCofactor = 4;
  localparam int BlockBaseX = 5;
  localparam int BlockBaseY = 6;
  localparam int BlockPointX = 7;
  localparam int BlockPointY = 8;
  localparam int BlockScalar = 9;
  localparam int BlockNonce = 10;
  localparam int BlockDigest = 11;
  localparam int BlockSignatureR = 12;
  localparam int BlockSignatureS = 13;
  localparam int BlockScratch0 = 25;
  localparam int BlockScratch1 = 26;
  localparam int BlockResultX = 28;
  localparam int BlockResultY = 29;
  localparam int BlockCoreCycles = 30;
  localparam int BlockKemSeed = 0;
  localparam int BlockNewPrivateKey = 39;
  localparam int BlockPublicKey = 1;
  localparam int BlockSharedSecret = 39;
  localparam int BlockNewCiphertext = 40;
  localparam int BlockPrivateKey = 1;
  localparam int BlockCiphertext = 26;
  localparam int BlockRandom = 27;

  function automatic logic [5:0] first_result_of(logic [7:0] opcode);
    case (opcode)
      8'd21: return 6'h27;
      8'd22: return 6'h27;
      8'd23: return 6'h27;
      default: return 6'h1C;
    endcase
  endfunction

  function automatic logic [63:0] name_of(logic [7:0] kind);
    case (kind)
      8'd1: return 64'h656D697270;
      8'd2: return 64'h7972616E6962;
      8'd3: return 64'h6D656B6C6D;
      default: return 64'h0;
    endcase
  endfunction

  // verilator lint_on UNUSEDPARAM
endpackage
