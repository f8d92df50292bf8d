// bram: 1
#define LENGTH 4
#define WISH _Pragma("HLS BIND_STORAGE variable=words type=ram_s2p impl=bram")
#include "three_reads.h"
