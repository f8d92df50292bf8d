// Simulation only: the block RAMs of xc7, which Yosys 0.23 declares without behaviour. These have
// the modes of its xilinx/brams_xc6v_map.v, and fail the run in any other.
/* verilator tracing_off */

// Either size of block. A port has LANES bytes, with their ninth bits on pins of their own. In SDP
// mode A reads and B writes, and at twice that width each takes the pins of both.
module weft_cell_ramb #(
  parameter LANES = 2,
  parameter [87:0] RAM_MODE = "", MODE_A = "", MODE_B = "",
  parameter READ_WIDTH_A = 0, READ_WIDTH_B = 0, WRITE_WIDTH_A = 0, WRITE_WIDTH_B = 0,
  parameter HAS_OUTPUT_REGISTER = 0,
  parameter [35:0] INIT_A = 0, INIT_B = 0, SRVAL_A = 0, SRVAL_B = 0,
  parameter [8192*LANES-1:0] DATA = 0,
  parameter [1024*LANES-1:0] PARITY = 0
) (
  input  wire               clock_a, clock_b, enable_a, enable_b, reset_a, reset_b,
  input  wire [14:0]        address_a, address_b,
  input  wire [7:0]         write_a, write_b,
  input  wire [8*LANES-1:0] data_a, data_b,
  input  wire [LANES-1:0]   parity_a, parity_b,
  output wire [8*LANES-1:0] q_a, q_b,
  output wire [LANES-1:0]   q_parity_a, q_parity_b
);
  localparam WIDTH = 9 * LANES, BYTES = 1024 * LANES;
  localparam READS_BOTH = READ_WIDTH_A > WIDTH, WRITES_BOTH = WRITE_WIDTH_B > WIDTH;

  function [31:0] mode(input [87:0] name);
    mode = name == "READ_FIRST" ? "OLD" : name == "WRITE_FIRST" ? "NEW"
         : name == "NO_CHANGE" ? "HOLD" : 0;
  endfunction

  function is_width(input integer width, input integer most);
    is_width = width <= most && (width <= 2 || width == 4 || width == 9 || width == 18
                                 || width == 36 || width == 72);
  endfunction

  // INIT_A and its like have the ninth bits above all the others.
  function [71:0] interleave(input integer width, input [35:0] value);
    interleave = width >= 36 && LANES == 4
      ? {value[35], value[31:24], value[34], value[23:16], value[33], value[15:8], value[32],
         value[7:0]}
      : width >= 18 ? {value[17], value[15:8], value[16], value[7:0]} : value;
  endfunction

  function [71:0] output_a(input [35:0] low, input [35:0] high);
    output_a = interleave(READ_WIDTH_A, low) | (READS_BOTH ? interleave(WIDTH, high) << WIDTH : 0);
  endfunction

  wire [WIDTH-1:0] in_a, in_b;
  wire [71:0] word_a = in_a, word_b = WRITES_BOTH ? {in_b, in_a} : in_b;
  wire [71:0] out_a, out_b;
  wire [WIDTH-1:0] pins_b = READS_BOTH ? out_a >> WIDTH : out_b;
  genvar lane;
  generate for (lane = 0; lane < LANES; lane = lane + 1) begin : lanes
    assign in_a[9*lane+:9] = {parity_a[lane], data_a[8*lane+:8]};
    assign in_b[9*lane+:9] = {parity_b[lane], data_b[8*lane+:8]};
    assign {q_parity_a[lane], q_a[8*lane+:8]} = out_a[9*lane+:9];
    assign {q_parity_b[lane], q_b[8*lane+:8]} = pins_b[9*lane+:9];
  end endgenerate

  weft_cell_ram #(
    .BYTES(BYTES), .SHARES_OLD(1), .RESET_NEEDS_ENABLE(1),
    .MODE_A(mode(MODE_A)), .READ_WIDTH_A(READ_WIDTH_A), .WRITE_WIDTH_A(WRITE_WIDTH_A),
    .MODE_B(mode(MODE_B)), .READ_WIDTH_B(READ_WIDTH_B), .WRITE_WIDTH_B(WRITE_WIDTH_B),
    .START_A(output_a(INIT_A, INIT_B)), .START_B(interleave(READ_WIDTH_B, INIT_B)),
    .RESET_A(output_a(SRVAL_A, SRVAL_B)), .RESET_B(interleave(READ_WIDTH_B, SRVAL_B))
  ) ram (
    clock_a, clock_b, enable_a, enable_b, reset_a, reset_b, address_a, address_b, write_a, write_b,
    word_a, word_b, out_a, out_b);

  localparam IS_SIMPLE = RAM_MODE == "SDP";
  localparam MOST = IS_SIMPLE ? 2 * WIDTH : WIDTH, MOST_OTHER = IS_SIMPLE ? 0 : WIDTH;
  reg [9*BYTES-1:0] contents;  // Icarus would build a parameter anew for each byte
  integer index;
  initial begin
    if (HAS_OUTPUT_REGISTER || !(IS_SIMPLE || RAM_MODE == "TDP") || !mode(MODE_A) || !mode(MODE_B)
        || !is_width(READ_WIDTH_A, MOST) || !is_width(WRITE_WIDTH_A, MOST_OTHER)
        || !is_width(WRITE_WIDTH_B, MOST) || !is_width(READ_WIDTH_B, MOST_OTHER)) begin
      $display("FAIL: call 0: block RAM %m is in a mode that has no model");
      $stop(0);
    end
    contents = {PARITY, DATA};
    for (index = 0; index < BYTES; index = index + 1)
      ram.bytes[index] = {contents[8*BYTES+index], contents[8*index+:8]};
  end
endmodule

module RAMB18E1 (
  input  wire        CLKARDCLK, CLKBWRCLK, ENARDEN, ENBWREN, RSTRAMARSTRAM, RSTRAMB,
  input  wire        REGCEAREGCE, REGCEB, RSTREGARSTREG, RSTREGB,
  input  wire [13:0] ADDRARDADDR, ADDRBWRADDR,
  input  wire [1:0]  WEA, DIPADIP, DIPBDIP,
  input  wire [3:0]  WEBWE,
  input  wire [15:0] DIADI, DIBDI,
  output wire [15:0] DOADO, DOBDO,
  output wire [1:0]  DOPADOP, DOPBDOP
);
  parameter RAM_MODE = "TDP", WRITE_MODE_A = "WRITE_FIRST", WRITE_MODE_B = "WRITE_FIRST";
  parameter READ_WIDTH_A = 0, READ_WIDTH_B = 0, WRITE_WIDTH_A = 0, WRITE_WIDTH_B = 0;
  parameter DOA_REG = 0, DOB_REG = 0, INIT_A = 0, INIT_B = 0, SRVAL_A = 0, SRVAL_B = 0;
  parameter [255:0] INIT_00 = 0, INIT_01 = 0, INIT_02 = 0, INIT_03 = 0, INIT_04 = 0, INIT_05 = 0,
    INIT_06 = 0, INIT_07 = 0, INIT_08 = 0, INIT_09 = 0, INIT_0A = 0, INIT_0B = 0, INIT_0C = 0,
    INIT_0D = 0, INIT_0E = 0, INIT_0F = 0, INIT_10 = 0, INIT_11 = 0, INIT_12 = 0, INIT_13 = 0,
    INIT_14 = 0, INIT_15 = 0, INIT_16 = 0, INIT_17 = 0, INIT_18 = 0, INIT_19 = 0, INIT_1A = 0,
    INIT_1B = 0, INIT_1C = 0, INIT_1D = 0, INIT_1E = 0, INIT_1F = 0, INIT_20 = 0, INIT_21 = 0,
    INIT_22 = 0, INIT_23 = 0, INIT_24 = 0, INIT_25 = 0, INIT_26 = 0, INIT_27 = 0, INIT_28 = 0,
    INIT_29 = 0, INIT_2A = 0, INIT_2B = 0, INIT_2C = 0, INIT_2D = 0, INIT_2E = 0, INIT_2F = 0,
    INIT_30 = 0, INIT_31 = 0, INIT_32 = 0, INIT_33 = 0, INIT_34 = 0, INIT_35 = 0, INIT_36 = 0,
    INIT_37 = 0, INIT_38 = 0, INIT_39 = 0, INIT_3A = 0, INIT_3B = 0, INIT_3C = 0, INIT_3D = 0,
    INIT_3E = 0, INIT_3F = 0;
  parameter [255:0] INITP_00 = 0, INITP_01 = 0, INITP_02 = 0, INITP_03 = 0, INITP_04 = 0,
    INITP_05 = 0, INITP_06 = 0, INITP_07 = 0;
  localparam DATA = {INIT_3F, INIT_3E, INIT_3D, INIT_3C, INIT_3B, INIT_3A, INIT_39, INIT_38,
    INIT_37, INIT_36, INIT_35, INIT_34, INIT_33, INIT_32, INIT_31, INIT_30, INIT_2F, INIT_2E,
    INIT_2D, INIT_2C, INIT_2B, INIT_2A, INIT_29, INIT_28, INIT_27, INIT_26, INIT_25, INIT_24,
    INIT_23, INIT_22, INIT_21, INIT_20, INIT_1F, INIT_1E, INIT_1D, INIT_1C, INIT_1B, INIT_1A,
    INIT_19, INIT_18, INIT_17, INIT_16, INIT_15, INIT_14, INIT_13, INIT_12, INIT_11, INIT_10,
    INIT_0F, INIT_0E, INIT_0D, INIT_0C, INIT_0B, INIT_0A, INIT_09, INIT_08, INIT_07, INIT_06,
    INIT_05, INIT_04, INIT_03, INIT_02, INIT_01, INIT_00};
  localparam PARITY = {INITP_07, INITP_06, INITP_05, INITP_04, INITP_03, INITP_02, INITP_01,
    INITP_00};

  weft_cell_ramb #(
    2, RAM_MODE, WRITE_MODE_A, WRITE_MODE_B, READ_WIDTH_A, READ_WIDTH_B, WRITE_WIDTH_A,
    WRITE_WIDTH_B, DOA_REG || DOB_REG, INIT_A, INIT_B, SRVAL_A, SRVAL_B, DATA, PARITY
  ) block (
    CLKARDCLK, CLKBWRCLK, ENARDEN, ENBWREN, RSTRAMARSTRAM, RSTRAMB,
    {1'b0, ADDRARDADDR}, {1'b0, ADDRBWRADDR}, {6'd0, WEA}, {4'd0, WEBWE},
    DIADI, DIBDI, DIPADIP, DIPBDIP, DOADO, DOBDO, DOPADOP, DOPBDOP);
endmodule

module RAMB36E1 (
  input  wire        CLKARDCLK, CLKBWRCLK, ENARDEN, ENBWREN, RSTRAMARSTRAM, RSTRAMB,
  input  wire        REGCEAREGCE, REGCEB, RSTREGARSTREG, RSTREGB,
  input  wire [15:0] ADDRARDADDR, ADDRBWRADDR,
  input  wire [3:0]  WEA, DIPADIP, DIPBDIP,
  input  wire [7:0]  WEBWE,
  input  wire [31:0] DIADI, DIBDI,
  input  wire        CASCADEINA, CASCADEINB,
  output wire        CASCADEOUTA, CASCADEOUTB,
  output wire [31:0] DOADO, DOBDO,
  output wire [3:0]  DOPADOP, DOPBDOP
);
  parameter RAM_MODE = "TDP", WRITE_MODE_A = "WRITE_FIRST", WRITE_MODE_B = "WRITE_FIRST";
  parameter RAM_EXTENSION_A = "NONE", RAM_EXTENSION_B = "NONE";
  parameter READ_WIDTH_A = 0, READ_WIDTH_B = 0, WRITE_WIDTH_A = 0, WRITE_WIDTH_B = 0;
  parameter DOA_REG = 0, DOB_REG = 0, INIT_A = 0, INIT_B = 0, SRVAL_A = 0, SRVAL_B = 0;
  parameter [255:0] INIT_00 = 0, INIT_01 = 0, INIT_02 = 0, INIT_03 = 0, INIT_04 = 0, INIT_05 = 0,
    INIT_06 = 0, INIT_07 = 0, INIT_08 = 0, INIT_09 = 0, INIT_0A = 0, INIT_0B = 0, INIT_0C = 0,
    INIT_0D = 0, INIT_0E = 0, INIT_0F = 0, INIT_10 = 0, INIT_11 = 0, INIT_12 = 0, INIT_13 = 0,
    INIT_14 = 0, INIT_15 = 0, INIT_16 = 0, INIT_17 = 0, INIT_18 = 0, INIT_19 = 0, INIT_1A = 0,
    INIT_1B = 0, INIT_1C = 0, INIT_1D = 0, INIT_1E = 0, INIT_1F = 0, INIT_20 = 0, INIT_21 = 0,
    INIT_22 = 0, INIT_23 = 0, INIT_24 = 0, INIT_25 = 0, INIT_26 = 0, INIT_27 = 0, INIT_28 = 0,
    INIT_29 = 0, INIT_2A = 0, INIT_2B = 0, INIT_2C = 0, INIT_2D = 0, INIT_2E = 0, INIT_2F = 0,
    INIT_30 = 0, INIT_31 = 0, INIT_32 = 0, INIT_33 = 0, INIT_34 = 0, INIT_35 = 0, INIT_36 = 0,
    INIT_37 = 0, INIT_38 = 0, INIT_39 = 0, INIT_3A = 0, INIT_3B = 0, INIT_3C = 0, INIT_3D = 0,
    INIT_3E = 0, INIT_3F = 0, INIT_40 = 0, INIT_41 = 0, INIT_42 = 0, INIT_43 = 0, INIT_44 = 0,
    INIT_45 = 0, INIT_46 = 0, INIT_47 = 0, INIT_48 = 0, INIT_49 = 0, INIT_4A = 0, INIT_4B = 0,
    INIT_4C = 0, INIT_4D = 0, INIT_4E = 0, INIT_4F = 0, INIT_50 = 0, INIT_51 = 0, INIT_52 = 0,
    INIT_53 = 0, INIT_54 = 0, INIT_55 = 0, INIT_56 = 0, INIT_57 = 0, INIT_58 = 0, INIT_59 = 0,
    INIT_5A = 0, INIT_5B = 0, INIT_5C = 0, INIT_5D = 0, INIT_5E = 0, INIT_5F = 0, INIT_60 = 0,
    INIT_61 = 0, INIT_62 = 0, INIT_63 = 0, INIT_64 = 0, INIT_65 = 0, INIT_66 = 0, INIT_67 = 0,
    INIT_68 = 0, INIT_69 = 0, INIT_6A = 0, INIT_6B = 0, INIT_6C = 0, INIT_6D = 0, INIT_6E = 0,
    INIT_6F = 0, INIT_70 = 0, INIT_71 = 0, INIT_72 = 0, INIT_73 = 0, INIT_74 = 0, INIT_75 = 0,
    INIT_76 = 0, INIT_77 = 0, INIT_78 = 0, INIT_79 = 0, INIT_7A = 0, INIT_7B = 0, INIT_7C = 0,
    INIT_7D = 0, INIT_7E = 0, INIT_7F = 0;
  parameter [255:0] INITP_00 = 0, INITP_01 = 0, INITP_02 = 0, INITP_03 = 0, INITP_04 = 0,
    INITP_05 = 0, INITP_06 = 0, INITP_07 = 0, INITP_08 = 0, INITP_09 = 0, INITP_0A = 0,
    INITP_0B = 0, INITP_0C = 0, INITP_0D = 0, INITP_0E = 0, INITP_0F = 0;
  localparam DATA = {INIT_7F, INIT_7E, INIT_7D, INIT_7C, INIT_7B, INIT_7A, INIT_79, INIT_78,
    INIT_77, INIT_76, INIT_75, INIT_74, INIT_73, INIT_72, INIT_71, INIT_70, INIT_6F, INIT_6E,
    INIT_6D, INIT_6C, INIT_6B, INIT_6A, INIT_69, INIT_68, INIT_67, INIT_66, INIT_65, INIT_64,
    INIT_63, INIT_62, INIT_61, INIT_60, INIT_5F, INIT_5E, INIT_5D, INIT_5C, INIT_5B, INIT_5A,
    INIT_59, INIT_58, INIT_57, INIT_56, INIT_55, INIT_54, INIT_53, INIT_52, INIT_51, INIT_50,
    INIT_4F, INIT_4E, INIT_4D, INIT_4C, INIT_4B, INIT_4A, INIT_49, INIT_48, INIT_47, INIT_46,
    INIT_45, INIT_44, INIT_43, INIT_42, INIT_41, INIT_40, INIT_3F, INIT_3E, INIT_3D, INIT_3C,
    INIT_3B, INIT_3A, INIT_39, INIT_38, INIT_37, INIT_36, INIT_35, INIT_34, INIT_33, INIT_32,
    INIT_31, INIT_30, INIT_2F, INIT_2E, INIT_2D, INIT_2C, INIT_2B, INIT_2A, INIT_29, INIT_28,
    INIT_27, INIT_26, INIT_25, INIT_24, INIT_23, INIT_22, INIT_21, INIT_20, INIT_1F, INIT_1E,
    INIT_1D, INIT_1C, INIT_1B, INIT_1A, INIT_19, INIT_18, INIT_17, INIT_16, INIT_15, INIT_14,
    INIT_13, INIT_12, INIT_11, INIT_10, INIT_0F, INIT_0E, INIT_0D, INIT_0C, INIT_0B, INIT_0A,
    INIT_09, INIT_08, INIT_07, INIT_06, INIT_05, INIT_04, INIT_03, INIT_02, INIT_01, INIT_00};
  localparam PARITY = {INITP_0F, INITP_0E, INITP_0D, INITP_0C, INITP_0B, INITP_0A, INITP_09,
    INITP_08, INITP_07, INITP_06, INITP_05, INITP_04, INITP_03, INITP_02, INITP_01, INITP_00};

  // Two cascaded blocks are 64K x 1. The top bit of the address picks one, and the upper one
  // passes on what the lower has read.
  wire is_mine_a = RAM_EXTENSION_A == "NONE" || ADDRARDADDR[15] == (RAM_EXTENSION_A == "UPPER");
  wire is_mine_b = RAM_EXTENSION_B == "NONE" || ADDRBWRADDR[15] == (RAM_EXTENSION_B == "UPPER");
  reg was_mine_a = 1, was_mine_b = 1;
  always @(posedge CLKARDCLK) if (ENARDEN) was_mine_a <= is_mine_a;
  always @(posedge CLKBWRCLK) if (ENBWREN) was_mine_b <= is_mine_b;
  wire [31:0] q_a, q_b;
  assign DOADO = was_mine_a ? q_a : CASCADEINA, CASCADEOUTA = q_a[0];
  assign DOBDO = was_mine_b ? q_b : CASCADEINB, CASCADEOUTB = q_b[0];

  weft_cell_ramb #(
    4, RAM_MODE, WRITE_MODE_A, WRITE_MODE_B, READ_WIDTH_A, READ_WIDTH_B, WRITE_WIDTH_A,
    WRITE_WIDTH_B, DOA_REG || DOB_REG, INIT_A, INIT_B, SRVAL_A, SRVAL_B, DATA, PARITY
  ) block (
    CLKARDCLK, CLKBWRCLK, ENARDEN, ENBWREN, RSTRAMARSTRAM, RSTRAMB,
    ADDRARDADDR[14:0], ADDRBWRADDR[14:0], is_mine_a ? {4'd0, WEA} : 8'd0, is_mine_b ? WEBWE : 8'd0,
    DIADI, DIBDI, DIPADIP, DIPBDIP, q_a, q_b, DOPADOP, DOPBDOP);
endmodule
/* verilator tracing_on */
