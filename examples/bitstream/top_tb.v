// Plays the computer at the other end of the serial line, and prints each answer.
module top_tb;
  localparam BIT = 2 * 104; // in half cycles

  reg clock = 0, rx = 1;
  wire tx;
  top board (.clock(clock), .button_n(1'b1), .rx(rx), .tx(tx), .green_n());
  always #1 clock = !clock;

  task send(input [127:0] text);
    integer letter, place;
    reg [9:0] frame;
    for (letter = 15; letter >= 0; letter = letter - 1) begin
      frame = {1'b1, text[8*letter+:8], 1'b0};
      for (place = 0; place < 10; place = place + 1) #BIT rx = frame[place];
    end
  endtask

  task print_answer;
    reg [7:0] letter;
    begin
      repeat (16) begin
        @(negedge tx) #(BIT / 2);
        repeat (8) #BIT letter = {tx, letter[7:1]};
        #BIT $write("%c", letter);
      end
      $write("\n");
    end
  endtask

  initial begin
    send("thequickbrownfox");
    print_answer;
    send("9876543210FEDCBA");
    print_answer;
    $finish(0);
  end

  initial #(1000 * BIT) $fatal(1, "no answer");
endmodule
