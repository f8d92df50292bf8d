// The addresses of an array behind an AXI master. Memory is cut into aligned pages as long as the
// longest burst, so a burst that stays in its page never crosses 4 KB. Pages are numbered from the
// one that holds `base`, which keeps all but one adder short. Offsets in a page count bytes.
module weft_axi_pages #(
  parameter SIZE_BITS = 2, // each a logarithm of bytes: of an element,
  parameter BEAT_BITS = 2, // of the bus
  parameter PAGE_BITS = 6  // and of a page
) (
  input  wire [63:0]                     base,
  // Where an element lies.
  input  wire [31:0]                     index,
  output wire [32+SIZE_BITS-PAGE_BITS:0] index_page,
  output wire [PAGE_BITS-1:0]            index_offset,
  // The burst from one offset to another.
  input  wire [32+SIZE_BITS-PAGE_BITS:0] page,
  input  wire [PAGE_BITS-1:0]            first,
  input  wire [PAGE_BITS-1:0]            last,
  output wire [63:0]                     address,
  output wire [7:0]                      length
);
  localparam SIGN = 32 + SIZE_BITS - PAGE_BITS;

  wire [32+SIZE_BITS:0] distance = {{(SIZE_BITS + 1){index[31]}}, index} << SIZE_BITS;
  wire [PAGE_BITS-1:0] base_offset = base[PAGE_BITS-1:0] >> SIZE_BITS << SIZE_BITS;
  assign {index_page, index_offset} = distance + {{(SIGN + 1){1'b0}}, base_offset};

  wire [PAGE_BITS-1:0] first_beat = first >> BEAT_BITS, last_beat = last >> BEAT_BITS;
  wire [PAGE_BITS-1:0] unused;
  assign address = {base[63:PAGE_BITS] + {{(31 - SIZE_BITS){page[SIGN]}}, page},
                    first_beat << BEAT_BITS};
  assign {unused, length} = {8'd0, last_beat - first_beat};
endmodule
