# From sort.c to a bitstream for the iCEBreaker. The other goals are simulate, program and clean.

WEFT ?= $(or $(wildcard ../../build/weft),weft)
OUT ?= weft-out
VERILOG := top.v serial.v $(OUT)/sort.v $(OUT)/sort_wrapper.v

.DELETE_ON_ERROR:
.PHONY: simulate program clean

$(OUT)/top.bin: $(OUT)/top.asc
	icepack $< $@

# nextpnr fails if the 12 MHz of the pin file is missed.
$(OUT)/top.asc: $(OUT)/top.json icebreaker.pcf
	nextpnr-ice40 --quiet --up5k --package sg48 --seed 1 --pcf icebreaker.pcf --json $< --asc $@

# A newer Yosys leaves $scopeinfo cells, which an older nextpnr would try to place.
$(OUT)/top.json: $(VERILOG)
	yosys -q -p 'read_verilog $^; synth_ice40 -dsp -top top; delete t:$$scopeinfo; write_json $@'

$(OUT)/sort.v $(OUT)/sort_wrapper.v &: sort.c
	"$(WEFT)" build $< --target ice40 --device up5k --clock 83.3 --optimize area --wrapper -o $(OUT)

simulate: top_tb.v $(VERILOG)
	iverilog -o $(OUT)/top_tb $^
	vvp -n $(OUT)/top_tb

program: $(OUT)/top.bin
	iceprog $<

clean:
	$(RM) -r $(OUT)
