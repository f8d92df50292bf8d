// The block-level pragmas of a case, which its variants choose with -DCONTROL= and -DPIPELINED.
#ifndef CONTROL
#define CONTROL ap_ctrl_hs
#endif

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define CONTROL_PRAGMA(mode) PRAGMA(HLS INTERFACE mode port = return)

#ifdef PIPELINED
#define BLOCK_PRAGMAS CONTROL_PRAGMA(CONTROL) PRAGMA(HLS PIPELINE)
#else
#define BLOCK_PRAGMAS CONTROL_PRAGMA(CONTROL)
#endif
