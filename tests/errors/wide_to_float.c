// error: 2:46: floating point converts to and from integers of at most 128 bits
float wide_to_float(_BitInt(200) x) { return x; }
