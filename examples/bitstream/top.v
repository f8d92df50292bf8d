// Takes 16 bytes from the serial port, has sort.c sort them, and sends them back.
// The green LED is lit while the board waits for bytes, and the button starts again.
module top #(
  parameter [6:0] CYCLES_PER_BIT = 104 // 115200 baud from 12 MHz
) (
  input  wire clock,
  input  wire button_n,
  input  wire rx,
  output wire tx,
  output wire green_n
);
  localparam [2:0] RECEIVE = 0, START = 1, SORT = 2, FETCH = 3, SEND = 4;

  reg [2:0] state = RECEIVE;
  reg [3:0] index = 0;
  reg [1:0] pressed = 2'b11; // also resets once at configuration
  wire reset = pressed[1];
  wire has_byte, can_send, ready, done, unused_idle;
  wire [7:0] received, sorted, unused_text;
  wire stores = state == RECEIVE && has_byte;
  wire sends = state == SEND && can_send;

  serial_receiver #(CYCLES_PER_BIT) receiver (
    .clock(clock), .line(rx), .valid(has_byte), .data(received)
  );
  serial_sender #(CYCLES_PER_BIT) sender (
    .clock(clock), .valid(sends), .data(sorted), .ready(can_send), .line(tx)
  );
  sort_wrapper sorter (
    .ap_clk(clock), .ap_rst(reset), .ap_start(state == START),
    .ap_ready(ready), .ap_done(done), .ap_idle(unused_idle),
    .text_host_address(index), .text_host_ce(stores), .text_host_we(1'b1),
    .text_host_d(received), .text_host_q(unused_text),
    .sorted_host_address(index), .sorted_host_ce(state == FETCH), .sorted_host_we(1'b0),
    .sorted_host_d(8'd0), .sorted_host_q(sorted)
  );

  always @(posedge clock) begin
    pressed <= {pressed[0], !button_n};
    if (stores || sends) index <= index + 4'd1;
    case (state)
      RECEIVE: if (stores && &index) state <= START;
      START, SORT: if (done) state <= FETCH; else if (ready) state <= SORT;
      FETCH: state <= SEND;
      default: if (sends) state <= &index ? RECEIVE : FETCH;
    endcase
    if (reset) begin
      state <= RECEIVE;
      index <= 0;
    end
  end

  assign green_n = state != RECEIVE;
endmodule
