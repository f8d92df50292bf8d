# Builds the filter, and tests it three ways: the C alone, `weft sim`, and a Verilator testbench.

WEFT ?= $(or $(wildcard ../../build/weft),weft)
OUT := weft-out
INCLUDE := -I"$(shell "$(WEFT)" --include-dir)"

.PHONY: all native sim verilator
all: native sim verilator

# stream_filter.d adds the headers that the source includes.
$(OUT)/stream_filter.v: stream_filter.c
	"$(WEFT)" build $< --depfile -o $(OUT)

$(OUT)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(INCLUDE) -MMD -MP -MF $@.d -c -o $@ $<

-include $(wildcard $(OUT)/*.d)

$(OUT)/native: $(OUT)/stream_filter.o $(OUT)/stream_filter_tb.o
	$(CC) -o $@ $^

native: $(OUT)/native
	$<

sim:
	"$(WEFT)" sim stream_filter.c --testbench stream_filter_tb.c -o $(OUT)/sim \
	  $(WEFT_FLAGS)

# Verilator's own makefile does not link again when only the object has changed.
$(OUT)/verilated/Vstream_filter: $(OUT)/stream_filter.v verilator_tb.cpp $(OUT)/stream_filter.o
	$(RM) $@
	verilator --cc --exe --build --top-module stream_filter --Mdir $(@D) -CFLAGS '$(INCLUDE)' \
	  -MAKEFLAGS '--silent OPT_FAST=-O0 OPT_GLOBAL=-O0' $(abspath $(filter %.v %.cpp %.o,$^))

verilator: $(OUT)/verilated/Vstream_filter
	$<
