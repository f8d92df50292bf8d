# Replays recorded calls against a design. It needs a simulator, but not weft.
#
#   make verilator    or    make icarus
#
# DESIGN is a list of Verilog files, VECTORS the calls, and VCD a file for the waveform.
# STALLS is the percentage of cycles in which a stream, handshake or bus keeps the design waiting.
# SEED picks those cycles, and the values with which registers power up in Verilator.
# RESET, unless empty, resets the design in the middle of its first call and then starts over.
VECTORS = vectors.txt
VCD =
# For a testbench that you have extended.
PLUSARGS =
# -O0 builds soonest; -O1 pays from about a million cycles on.
OPTIMIZE = -O0

SOURCES = testbench.v $(wildcard weft_sim_*.v) $(DESIGN)
ARGUMENTS = '+vectors=$(VECTORS)' $(if $(VCD),'+vcd=$(VCD)') \
  +seed=$(SEED) +stalls=$(STALLS) $(if $(RESET),+reset) $(PLUSARGS)
require = @command -v $(1) >/dev/null || \
  { echo 'cannot find $(1); install it: sudo apt-get install $(2)' >&2; exit 1; }

.PHONY: verilator icarus clean always
.DELETE_ON_ERROR:

# Verilator's own makefiles fail under a path with a space, and build more than is needed.
MODEL = build/$(if $(VCD),traced,plain)
LIBRARY = verilated verilated_threads $(if $(VCD),verilated_vcd_c)
INCLUDE = $(shell verilator --getenv VERILATOR_ROOT)/include
COMPILE = $(shell command -v ccache) $(CXX) -w -I'$(INCLUDE)' -DVL_USER_FINISH -DVL_USER_STOP -c

verilator: $(MODEL)/simulation
	$< $(ARGUMENTS) +verilator+seed+$(SEED) +verilator+rand+reset+2

$(MODEL)/simulation: $(MODEL)/model.o $(LIBRARY:%=build/%.o)
	$(CXX) -o $@ $^ -pthread

$(MODEL)/model.o: $(MODEL)/model.cpp
	$(COMPILE) $(OPTIMIZE) $(if $(VCD),-DVM_TRACE) -I$(MODEL)/verilated -o $@ $<

build/verilated%o: | build
	$(call require,verilator,verilator)
	$(COMPILE) -o $@ '$(INCLUDE)/verilated$*cpp'

# One file, so that the headers are parsed once. It keeps its date if nothing has changed.
$(MODEL)/model.cpp: always | build
	$(call require,verilator,verilator)
	$(call require,$(firstword $(CXX)),g++)
	rm -rf $(MODEL)/verilated && mkdir -p $(MODEL)
	verilator --cc --prefix Vtestbench --top-module weft_sim_testbench --Mdir $(MODEL)/verilated \
	  --default-language 1364-2005 --timescale 1ns/1ns --no-timing --no-decoration \
	  --x-assign unique --x-initial unique -Wno-fatal -Wno-lint -Wno-style \
	  $(if $(VCD),--trace) $(SOURCES)
	{ echo "// $(OPTIMIZE) $$(cat $(MODEL)/verilated/*.h | cksum)"; \
	  cat main.cpp $(MODEL)/verilated/*.cpp; } > $@.new
	if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

icarus: | build
	$(call require,iverilog,iverilog)
	iverilog -g2005 -s weft_sim_testbench -o build/simulation.vvp $(SOURCES)
	vvp -N build/simulation.vvp $(ARGUMENTS)

build:
	mkdir -p $@

clean:
	rm -rf build
