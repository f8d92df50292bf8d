// options: --target ice40
// warning: type is not met.*2 read ports and 1 write port
#define LENGTH 256
#define WISH _Pragma("HLS BIND_STORAGE variable=words type=ram_t2p")
#include "three_reads.h"
