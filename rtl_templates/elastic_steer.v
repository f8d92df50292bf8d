// Sends a token to its true or its false side. The condition may be X while there is no token.
module weft_elastic_steer (
  input  wire condition,
  input  wire in_valid,
  output wire in_ready,
  output wire true_valid,
  input  wire true_ready,
  output wire false_valid,
  input  wire false_ready
);
  assign true_valid = in_valid && condition;
  assign false_valid = in_valid && !condition;
  assign in_ready = (true_valid && true_ready) || (false_valid && false_ready);
endmodule
