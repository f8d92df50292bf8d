// Takes an index, and a token from the input that it names. `chosen` is that index with a bit for
// each input, and may be X while there is none.
module weft_elastic_merge #(
  parameter INPUTS = 2
) (
  input  wire [INPUTS-1:0] chosen,
  input  wire              index_valid,
  output wire              index_ready,
  input  wire [INPUTS-1:0] in_valid,
  output wire [INPUTS-1:0] in_ready,
  output wire              out_valid,
  input  wire              out_ready
);
  wire [INPUTS-1:0] is_wanted = {INPUTS{index_valid}} & chosen;

  assign out_valid = |(is_wanted & in_valid);
  assign in_ready = {INPUTS{out_ready}} & is_wanted;
  assign index_ready = out_valid && out_ready;
endmodule
