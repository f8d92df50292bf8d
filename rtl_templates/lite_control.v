// The first four words of a register map, which start calls and raise the interrupt.
module weft_lite_control #(
  parameter IS_CHAIN = 0
) (
  input  wire       ap_clk,
  input  wire       ap_rst,
  input  wire [1:0] word,
  input  wire       writes, // the low byte of that word
  input  wire [7:0] write_data,
  input  wire       reads,
  output wire [9:0] read_data,
  output reg        ap_start = 1'b0,
  output wire       ap_continue,
  input  wire       ap_ready,
  input  wire       ap_done,
  input  wire       ap_idle,
  output reg        interrupts = 1'b0
);
  localparam CONTROL = 0, GLOBAL_ENABLE = 1, ENABLE = 2, STATUS = 3;

  reg was_done = 1'b0, was_ready = 1'b0, continues = 1'b0, restarts = 1'b0;
  reg is_done_held = 1'b0, may_interrupt = 1'b0;
  reg [1:0] enabled = 0, status = 0;

  wire writes_control = writes && word == CONTROL, reads_control = reads && word == CONTROL;
  wire [1:0] events = {ap_ready, ap_done && !is_done_held};
  wire [1:0] toggles = writes && word == STATUS ? write_data[1:0] : 2'b00;
  wire shows_done = IS_CHAIN != 0 ? ap_done : was_done;
  wire unused = &{1'b0, write_data[6:5], write_data[3:2]};

  assign ap_continue = IS_CHAIN == 0 || continues || restarts;
  assign read_data =
    word == CONTROL ? {interrupts, 1'b0, restarts, 2'b00, continues,
                       was_ready, ap_idle, shows_done, ap_start} :
    word == GLOBAL_ENABLE ? {9'd0, may_interrupt} : {8'd0, word == ENABLE ? enabled : status};

  always @(posedge ap_clk) begin
    if (writes_control && write_data[0]) ap_start <= 1'b1;
    else if (ap_ready) ap_start <= restarts;
    if (writes_control) restarts <= write_data[7];
    if (writes && word == GLOBAL_ENABLE) may_interrupt <= write_data[0];
    if (writes && word == ENABLE) enabled <= write_data[1:0];
    continues <= IS_CHAIN != 0 && writes_control && write_data[4];
    was_done <= ap_done || (was_done && !reads_control);
    was_ready <= ap_ready || (was_ready && !reads_control);
    is_done_held <= ap_done && !ap_continue;
    status <= (status ^ toggles) | (events & enabled);
    interrupts <= may_interrupt && status != 0;
    if (ap_rst)
      {ap_start, restarts, may_interrupt, enabled, continues, was_done, was_ready, is_done_held,
       status, interrupts} <= 0;
  end
endmodule
