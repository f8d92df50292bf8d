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

.PHONY: verilator icarus clean verilate always
.DELETE_ON_ERROR:

# Verilator's own makefiles fail under a path with a space, and build more than is needed.
MODEL = build/$(if $(VCD),traced,plain)
LIBRARY = verilated verilated_threads $(if $(VCD),verilated_vcd_c)
INCLUDE = $(shell sed -n 's/^VERILATOR_ROOT = //p' build/verilated/Vtestbench.mk)/include
COMPILE = $(shell command -v ccache) $(CXX) -w -I'$(INCLUDE)' -DVL_USER_FINISH -DVL_USER_STOP -c
LINK = $(CXX) $(if $(shell command -v ld.gold),-fuse-ld=gold)
# Writes what the commands print, after a line that stands for the headers. It keeps the date of a
# file that has not changed.
update = text() { echo "// $$(cat '$(INCLUDE)/verilated_config.h' $(1) | cksum)"; $(2); }; \
  text | cmp -s - $@ || text > $@

verilator: $(MODEL)/simulation
	$< $(ARGUMENTS) +verilator+seed+$(SEED) +verilator+rand+reset+2

$(MODEL)/simulation: $(MODEL)/model.o $(MODEL)/library.o
	$(LINK) -o $@ $^ -pthread

$(MODEL)/model.o: $(MODEL)/model.cpp
	$(COMPILE) $(OPTIMIZE) $(if $(VCD),-DVM_TRACE) -Ibuild/verilated -o $@ $<

$(MODEL)/library.o: $(MODEL)/library.cpp
	$(COMPILE) -o $@ $<

# Each is one file, so that the headers are parsed once.
$(MODEL)/model.cpp: verilate
	$(call update,build/verilated/*.h,echo '// $(OPTIMIZE)'; cat main.cpp build/verilated/*.cpp)

$(MODEL)/library.cpp: verilate
	$(call update,,printf '#include "%s.cpp"\n' $(LIBRARY))

verilate:
	$(call require,verilator,verilator)
	$(call require,$(firstword $(CXX)),g++)
	rm -rf build/verilated && mkdir -p $(MODEL)
	verilator --cc --prefix Vtestbench --top-module weft_sim_testbench --Mdir build/verilated \
	  --default-language 1364-2005 --timescale 1ns/1ns --no-timing --no-decoration \
	  --x-assign unique --x-initial unique -Wno-fatal -Wno-lint -Wno-style \
	  $(if $(VCD),--trace) $(SOURCES)

icarus: build/simulation.vvp
	vvp -N $< $(ARGUMENTS)

build/simulation.vvp: always | build
	$(call require,iverilog,iverilog)
	iverilog -g2005 -s weft_sim_testbench -o $@ $(SOURCES)

build:
	mkdir -p $@

clean:
	rm -rf build
