#pragma once

#include <stdint.h>
#include <weft/stream.h>

enum { TAPS = 8 };

typedef WEFT_PACKET(int16_t) Sample;
typedef WEFT_STREAM(Sample) Samples;

// Filters one sample. Each packet starts from silence, and its `last` passes through.
void stream_filter(Samples *in, Samples *out);
