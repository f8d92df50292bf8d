// Reads one array over AXI. It cuts each request into a burst for each page, and offers a burst
// only when its buffer has room for it, so it never has to refuse a beat.
module weft_axi_reader #(
  parameter SIZE_BITS = 2, // as in the module for pages
  parameter BEAT_BITS = 2,
  parameter PAGE_BITS = 6,
  parameter REQUEST_BITS = 5, // logarithms of the requests, and of the beats, that it holds
  parameter BUFFER_BITS = 7
) (
  input  wire                      ap_clk,
  input  wire                      ap_rst,
  input  wire [63:0]               base,
  input  wire [31:0]               request_index,
  input  wire [31:0]               request_count,
  input  wire                      request_put,
  output wire                      request_has_room,
  output wire [(8<<SIZE_BITS)-1:0] element,
  output wire                      has_element,
  input  wire                      take,
  output wire                      has_request,
  input  wire                      may_read, // no write of this array is under way
  output wire                      has_burst,
  output wire [63:0]               address,
  output wire [7:0]                length,
  input  wire                      is_granted,
  input  wire [(8<<BEAT_BITS)-1:0] beat,
  input  wire                      is_last_beat,
  input  wire                      has_beat
);
  localparam BEAT_WIDTH = 8 << BEAT_BITS, ELEMENT_WIDTH = 8 << SIZE_BITS;
  localparam TOP = 32 + SIZE_BITS - PAGE_BITS; // of a page's number
  localparam [PAGE_BITS-1:0] LAST_OFFSET = {PAGE_BITS{1'b1}} << SIZE_BITS;

  // The request that is being cut.
  reg is_cutting = 1'b0;
  reg [TOP:0] page = 0, more_pages = 0;
  reg [PAGE_BITS-1:0] first = 0, final_offset = 0;
  reg [BUFFER_BITS:0] free_beats = 1 << BUFFER_BITS;

  wire [31:0] index, count;
  wire [TOP:0] index_page;
  wire [PAGE_BITS-1:0] index_offset;
  wire is_final = more_pages == 0;
  wire [PAGE_BITS-1:0] last = is_final ? final_offset : LAST_OFFSET;
  wire begins = has_request && may_read && (!is_cutting || (is_granted && is_final));
  wire [32+SIZE_BITS:0] extent = {{(SIZE_BITS + 1){1'b0}}, count - 1'b1} << SIZE_BITS;

  weft_queue #(.WIDTH(64), .DEPTH_BITS(REQUEST_BITS)) requests (
    .ap_clk(ap_clk), .ap_rst(ap_rst),
    .tail({request_index, request_count}), .put(request_put), .has_room(request_has_room),
    .head({index, count}), .has_word(has_request), .take(begins));

  weft_axi_pages #(.SIZE_BITS(SIZE_BITS), .BEAT_BITS(BEAT_BITS), .PAGE_BITS(PAGE_BITS)) pages (
    .base(base), .index(index), .index_page(index_page), .index_offset(index_offset),
    .page(page), .first(first), .last(last), .address(address), .length(length));

  wire has_lane_room, has_buffered, frees_beat, unused_room;
  wire [BUFFER_BITS:0] granted_beats;
  wire [7:0] unused_beats;
  assign {unused_beats, granted_beats} =
    is_granted ? {{(BUFFER_BITS + 1){1'b0}}, length} + 1'b1 : 0;
  assign has_burst = is_cutting && has_lane_room && free_beats >> (PAGE_BITS - BEAT_BITS) != 0;

  always @(posedge ap_clk) begin
    if (begins) begin
      is_cutting <= 1'b1;
      page <= index_page;
      first <= index_offset;
      {more_pages, final_offset} <= extent + {{(TOP + 1){1'b0}}, index_offset};
    end else if (is_granted) begin
      is_cutting <= !is_final;
      page <= page + 1'b1;
      first <= 0;
      more_pages <= more_pages - 1'b1;
    end
    free_beats <= free_beats - granted_beats + {{BUFFER_BITS{1'b0}}, frees_beat};
    if (ap_rst) begin
      is_cutting <= 1'b0;
      free_beats <= 1 << BUFFER_BITS;
    end
  end

  wire [BEAT_WIDTH-1:0] buffered;
  wire ends_burst, is_output_ready;
  wire [ELEMENT_WIDTH-1:0] unpacked;
  wire unpacks = has_buffered && is_output_ready;

  weft_queue #(.WIDTH(BEAT_WIDTH + 1), .DEPTH_BITS(BUFFER_BITS)) beats (
    .ap_clk(ap_clk), .ap_rst(ap_rst),
    .tail({is_last_beat, beat}), .put(has_beat), .has_room(unused_room),
    .head({ends_burst, buffered}), .has_word(has_buffered), .take(frees_beat));

  generate
    if (SIZE_BITS == BEAT_BITS) begin : whole
      wire unused = ends_burst;
      assign has_lane_room = 1'b1;
      assign unpacked = buffered;
      assign frees_beat = unpacks;
    end else begin : narrow
      // A burst may begin and end in the middle of a beat.
      localparam LANE_BITS = BEAT_BITS - SIZE_BITS;
      wire [LANE_BITS-1:0] first_lane, last_lane;
      reg [LANE_BITS-1:0] next_lane = 0;
      reg is_in_burst = 1'b0;
      wire unused;
      wire [LANE_BITS-1:0] lane = is_in_burst ? next_lane : first_lane;
      wire is_at_end = ends_burst && lane == last_lane;
      assign unpacked = buffered[lane * ELEMENT_WIDTH +: ELEMENT_WIDTH];
      assign frees_beat = unpacks && (is_at_end || &lane);

      weft_queue #(.WIDTH(2 * LANE_BITS), .DEPTH_BITS(REQUEST_BITS)) lanes (
        .ap_clk(ap_clk), .ap_rst(ap_rst),
        .tail({first[BEAT_BITS-1:SIZE_BITS], last[BEAT_BITS-1:SIZE_BITS]}), .put(is_granted),
        .has_room(has_lane_room),
        .head({first_lane, last_lane}), .has_word(unused), .take(unpacks && is_at_end));

      always @(posedge ap_clk) begin
        if (unpacks) begin
          next_lane <= lane + 1'b1;
          is_in_burst <= !is_at_end;
        end
        if (ap_rst) is_in_burst <= 1'b0;
      end
    end
  endgenerate

  weft_slice #(.WIDTH(ELEMENT_WIDTH)) elements (
    .ap_clk(ap_clk), .ap_rst(ap_rst),
    .in_data(unpacked), .in_valid(has_buffered), .in_ready(is_output_ready),
    .out_data(element), .out_valid(has_element), .out_ready(take));
endmodule
