// interval: 3
// bram: 0
// verilog: "distributed".*words_stage
// simulator: icarus
#define LENGTH 32
#define WISH _Pragma("HLS BIND_STORAGE variable=words type=ram_s2p impl=lutram latency=2")
#include "three_reads.h"
