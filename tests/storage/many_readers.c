// interval: 1
// bram: 3
// options: --optimize area
#define LENGTH 256
#define WISH _Pragma("HLS BIND_STORAGE variable=words type=RAM_1WNR impl=BRAM latency=2")
#include "three_reads.h"
