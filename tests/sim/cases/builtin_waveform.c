// status: 2
// options: --simulator builtin --vcd
// prints: --vcd needs a Verilog simulator
int builtin_waveform(int x) { return x; }
