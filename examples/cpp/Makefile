# Compiles a C++ template to LLVM IR, builds hardware from that, and simulates it.

HERE := $(dir $(lastword $(MAKEFILE_LIST)))
WEFT ?= $(HERE)../../build/weft
CLANGXX ?= clang++-19
# Inlining, unrolling and vectorising are best left to weft. -g names the ports.
CXXFLAGS ?= -O1 -Xclang -disable-llvm-passes -g

.PHONY: sim
sim: weft-out/filter.ll
	$(WEFT) sim $< --top dsp::filter --testbench $(HERE)filter_tb.c $(WEFT_FLAGS)

weft-out/filter.ll: $(HERE)filter.cpp
	mkdir -p $(@D)
	$(CLANGXX) -std=c++17 $(CXXFLAGS) -S -emit-llvm -o $@ $<
