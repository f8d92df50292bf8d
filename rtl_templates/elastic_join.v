// Takes a token from every input at once.
module weft_elastic_join #(
  parameter INPUTS = 2
) (
  input  wire [INPUTS-1:0] in_valid,
  output wire              in_ready,
  output wire              out_valid,
  input  wire              out_ready
);
  assign out_valid = &in_valid;
  assign in_ready = out_valid && out_ready;
endmodule
