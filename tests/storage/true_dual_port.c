// interval: 2
// bram: 2
// simulator: icarus
#define LENGTH 256
#define WISH _Pragma("HLS RESOURCE variable=words core=RAM_T2P_BRAM latency=4")
#include "three_reads.h"
