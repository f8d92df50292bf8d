// interval: 1
// bram: 0
#define LENGTH 512
#define WISH _Pragma("HLS BIND_STORAGE variable=words impl=lutram")
#include "three_reads.h"
