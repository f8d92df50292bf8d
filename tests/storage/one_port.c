// interval: 3
// bram: 1
// options: --optimize speed
#define LENGTH 256
#define WISH _Pragma("HLS BIND_STORAGE variable=words type=ram_1p impl=bram")
#include "three_reads.h"
