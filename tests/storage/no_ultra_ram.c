// bram: 1
// warning: impl=uram is not met.*block RAM
#define LENGTH 256
#define WISH _Pragma("HLS BIND_STORAGE variable=words type=ram_s2p impl=uram")
#include "three_reads.h"
