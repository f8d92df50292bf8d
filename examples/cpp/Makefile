# Compiles a C++ template to LLVM IR, builds hardware from that, and simulates it.

WEFT ?= $(or $(wildcard ../../build/weft),weft)
CLANGXX ?= clang++-19
# Inlining, unrolling and vectorising are best left to weft. -g names the ports.
CXXFLAGS ?= -O1 -Xclang -disable-llvm-passes -g

.PHONY: sim
sim: weft-out/filter.ll
	"$(WEFT)" sim $< --top dsp::filter --testbench filter_tb.c $(WEFT_FLAGS)

weft-out/filter.ll: filter.cpp
	mkdir -p $(@D)
	$(CLANGXX) -std=c++17 $(CXXFLAGS) -S -emit-llvm -o $@ $<
