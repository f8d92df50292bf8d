# `make` builds build/weft and, if it can, installs the ECP5 router. docs/development.md lists the
# other goals.

BUILD ?= build
PREFIX ?= /usr/local
LLVM_CONFIG ?= llvm-config-19
CLANG_FORMAT ?= clang-format-19
CLANG_TIDY ?= clang-tidy-19
CFLAGS ?= -O2 -g

ifeq ($(MAKELEVEL),0)
MAKEFLAGS += --jobs=$(shell nproc)
endif
MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.DEFAULT_GOAL := all
.PHONY: all install uninstall deb ecp5-router check-float check-netlists measure-scaling measure-timing
.PHONY: demo test lint format fuzz bench measure-schedulers techlib clean simulation-packages test-packages

# Debian packages

RUNNING_PACKAGES := clang-19 libclang-rt-19-dev libc6-dev graphviz
BUILD_PACKAGES := $(RUNNING_PACKAGES) gcc llvm-19-dev libclang-19-dev libgraphviz-dev libjansson-dev \
  libcadical-dev libxml2-dev libisl-dev
SIMULATION_PACKAGES := verilator iverilog g++ ccache
SYNTHESIS_PACKAGES := yosys nextpnr-ice40 fpga-icestorm
TEST_PACKAGES := $(SYNTHESIS_PACKAGES) clang-format-19 clang-tidy-19 python3-venv csmith libcsmith-dev \
  chromium groff-base dpkg-dev
INSTALL_PACKAGES := sh tools/install_packages.sh

# Make starts over once it has made a file that it includes, so llvm-config is there when asked.
ifneq ($(filter-out clean uninstall,$(or $(MAKECMDGOALS),all)),)
include $(BUILD)/packages.mk
endif
$(BUILD)/packages.mk: Makefile
	@$(INSTALL_PACKAGES) $(BUILD_PACKAGES)
	@mkdir -p $(@D) && touch $@

simulation-packages:
	@$(INSTALL_PACKAGES) $(SIMULATION_PACKAGES)

test-packages: simulation-packages
	@$(INSTALL_PACKAGES) $(TEST_PACKAGES)

VENV := $(BUILD)/venv
$(VENV)/installed: tests/requirements.txt | test-packages
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@

# nextpnr for ECP5, which Debian lacks. Only `weft synth --target ecp5` needs it, so a plain `make`
# tries once and succeeds without it.

ROUTER := $(BUILD)/ecp5-router
ROUTER_REQUIREMENTS := tools/ecp5_router_requirements.txt
install_router = python3 -m venv $(ROUTER) && $(ROUTER)/bin/pip install --quiet \
  --disable-pip-version-check --retries 1 --requirement $(ROUTER_REQUIREMENTS) && touch $(ROUTER)/installed

all: $(BUILD)/weft $(ROUTER).tried
ecp5-router: $(ROUTER)/installed

$(ROUTER).tried: $(ROUTER_REQUIREMENTS)
	@echo 'install $(ROUTER)'
	@($(INSTALL_PACKAGES) python3-venv && $(install_router)) || \
	  echo 'The ECP5 router is not installed. `make ecp5-router` tries again.' >&2
	@touch $@

$(ROUTER)/installed: $(ROUTER_REQUIREMENTS) | test-packages
	$(install_router)

# The compiler, and a second copy of it under AddressSanitizer and UBSan

ask_llvm = $(shell $(LLVM_CONFIG) $(1) 2>/dev/null)
LLVM_BINARIES := $(call ask_llvm,--bindir)
LANGUAGE := -std=c11 -D_GNU_SOURCE -Ihls -isystem $(call ask_llvm,--includedir) \
  $(patsubst -I%,-isystem %,$(shell xml2-config --cflags 2>/dev/null)) \
  -DWEFT_LLVM_BINARIES='"$(LLVM_BINARIES)"'
own_paths = -DWEFT_INCLUDE_DIRECTORY='"$(1)"' -DWEFT_ROUTER_DIRECTORY='"$(2)"'
%/installation.o %/installation.passed: private LANGUAGE += \
  $(call own_paths,$(abspath include),$(abspath $(ROUTER))/bin)
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Werror
# isl comes first, since libLLVM exports a copy of its own.
LIBRARIES := -lisl $(call ask_llvm,--ldflags --libs) -lclang -lcgraph -ljansson -lcadical -lxml2 -lstdc++ -lm

SANITIZED := $(BUILD)/sanitized
FUZZED := $(BUILD)/fuzzed
SANITIZER_FLAGS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

SOURCES := $(sort $(wildcard hls/*/*.c))
LIBRARY_OBJECTS := $(filter-out hls/cli/main.o,$(SOURCES:.c=.o))
RECORDER := $(sort $(wildcard hls/sim/runtime/*.c))
EMBEDDED := $(filter-out $(RECORDER),$(sort $(wildcard rtl_templates/*.v hls/*/runtime/* techlib/xc7 \
  techlib/ecp5 techlib/ice40 techlib/ice40-up5k techlib/textbook))) $(RECORDER:%.c=$(BUILD)/%.o)
C_LIBRARY := $(sort $(wildcard hls/front/library/*.c))
C_LIBRARY_HEADERS := $(wildcard hls/front/library/*.h)
C_LIBRARY_HOST := $(wildcard hls/front/library/host/*.c)
FLOAT_BITCODE := $(BUILD)/hls/front/library/float32.bc $(BUILD)/hls/front/library/float64.bc
EMBEDDED += $(C_LIBRARY:%.c=$(BUILD)/%.bc) $(C_LIBRARY:%.c=$(BUILD)/%.bc.names) $(BUILD)/maths.o
UNIT_SOURCES := $(sort $(wildcard tests/unit/*_test.c))
UNIT_TESTS := $(UNIT_SOURCES:%.c=$(BUILD)/%)

# Full commands are shown with V=1.
announce = $(if $(V),,@echo '$(1)';) mkdir -p $(@D);
compile = $(call announce,compile $@) $(CC) $(LANGUAGE) $(WARNINGS) $(1) -MMD -MP -c -o $@ $<
link = $(call announce,link $@) $(CC) $(1) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

$(BUILD)/weft: $(BUILD)/hls/cli/main.o $(BUILD)/libweft.a
	$(call link,$(CFLAGS))

$(SANITIZED)/weft: $(SANITIZED)/hls/cli/main.o $(SANITIZED)/libweft.a
	$(call link,$(SANITIZER_FLAGS))

$(UNIT_TESTS): $(BUILD)/%: $(SANITIZED)/%.o $(SANITIZED)/libweft.a
	$(call link,$(SANITIZER_FLAGS))

$(BUILD)/libweft.a $(SANITIZED)/libweft.a $(FUZZED)/libweft.a: %/libweft.a: \
  $(addprefix %/,$(LIBRARY_OBJECTS)) $(BUILD)/embedded_files.o
	$(call announce,archive $@) $(RM) $@ && $(AR) rcs $@ $^

$(BUILD)/%.o: %.c
	$(call compile,$(CFLAGS))

$(SANITIZED)/%.o: %.c
	$(call compile,$(SANITIZER_FLAGS))

# libFuzzer targets, one for each parser, on a third copy that clang builds.

FUZZER_FLAGS := $(SANITIZER_FLAGS) -D__SANITIZE_ADDRESS__
FUZZER_SOURCES := $(sort $(wildcard tests/fuzzers/*.c))
PARSERS := $(patsubst tests/fuzzers/%_fuzzer.c,%,$(filter %_fuzzer.c,$(FUZZER_SOURCES)))
FUZZER_CC ?= $(LLVM_BINARIES)/clang
FUZZER_SECONDS ?= 600
FUZZER_WRAPS := -Wl,--wrap=exit,--wrap=arena_create,--wrap=arena_destroy
.PHONY: fuzz-parsers $(PARSERS:%=fuzz-parser-%)

$(FUZZED)/%.o: %.c
	$(call announce,compile $@) $(FUZZER_CC) $(LANGUAGE) $(FUZZER_FLAGS) -fsanitize=fuzzer-no-link \
	  -MMD -MP -c -o $@ $<

$(PARSERS:%=$(FUZZED)/%): $(FUZZED)/%: $(FUZZED)/tests/fuzzers/%_fuzzer.o \
  $(FUZZED)/tests/fuzzers/harness.o $(FUZZED)/libweft.a
	$(call announce,link $@) $(FUZZER_CC) $(FUZZER_FLAGS) -fsanitize=fuzzer $(FUZZER_WRAPS) $(LDFLAGS) \
	  -o $@ $^ $(LIBRARIES)

fuzz-parsers: $(PARSERS:%=fuzz-parser-%)
$(PARSERS:%=fuzz-parser-%): fuzz-parser-%: $(FUZZED)/%
	sh tools/fuzz_parser.sh $< tests/fuzzers/$*_fuzzer.c $(FUZZER_SECONDS)

# The C library for users' programs, as bitcode with the names that each file defines.

LIBRARY_CLANG := $(LLVM_BINARIES)/clang -std=c11 -Ihls -I$(BUILD) -Wall -Wextra -Werror -fno-builtin
compile_bitcode = $(call announce,compile $@) $(LIBRARY_CLANG) -O1 -fsigned-char -funroll-loops \
  -fno-strict-aliasing -fno-jump-tables -ffp-contract=off -Xclang -disable-llvm-passes \
  -Xclang -disable-lifetime-markers -emit-llvm -c -o $@ $<

$(BUILD)/%.bc: %.c $(C_LIBRARY_HEADERS)
	$(compile_bitcode)

# Floating-point operators are inlined after LLVM's clean-up, so each is made one block beforehand:
# calls inlined, loops unrolled and branches turned to selects, whatever that would cost a processor.
FLATTEN := sroa,early-cse,dse,sroa,adce,speculative-execution,simplifycfg<bonus-inst-threshold=1000>
UNROLL := loop(loop-rotate,loop-unroll-full),instsimplify
FLOAT_PASSES := $(FLATTEN),$(UNROLL),$(FLATTEN),$(FLATTEN),$(FLATTEN)
NO_LIMITS := $(patsubst %,-%=1000000,unroll-threshold phi-node-folding-threshold max-speculation-depth \
  two-entry-phi-node-folding-threshold spec-exec-max-speculation-cost spec-exec-max-not-hoisted)

$(FLOAT_BITCODE): $(BUILD)/%.bc: %.c $(C_LIBRARY_HEADERS) $(BUILD)/float_tables.h
	$(compile_bitcode)
	@$(LLVM_BINARIES)/opt -force-attribute=alwaysinline $(NO_LIMITS) -o $@ $@ \
	  -passes='forceattrs,cgscc(inline,function($(FLOAT_PASSES))),globaldce'

$(BUILD)/float_tables.h: hls/front/library/host/print_tables.c
	$(call announce,generate $@) $(LIBRARY_CLANG) -o $(@:.h=) $< && $(@:.h=) > $@

$(BUILD)/maths.o: hls/front/library/host/maths.c $(FLOAT_BITCODE)
	$(call announce,compile $@) $(LIBRARY_CLANG) -O2 -fPIE -r -o $@ $^

# What `weft sim` links with users' programs to record their calls.
$(RECORDER:%.c=$(BUILD)/%.o): $(BUILD)/%.o: %.c $(wildcard hls/sim/runtime/*.h include/weft/*.h)
	$(call announce,compile $@) $(LLVM_BINARIES)/clang -O1 -Wall -Werror -fno-builtin -fsigned-char \
	  -ffp-contract=off -isystem include -fPIE -c -o $@ $<

$(BUILD)/%.bc.names: $(BUILD)/%.bc
	@$(LLVM_BINARIES)/llvm-nm --defined-only --extern-only --just-symbol-name $< > $@

$(BUILD)/embedded_files.c: tools/embed.sh $(EMBEDDED)
	$(call announce,embed $@) sh tools/embed.sh $(BUILD) $(EMBEDDED) > $@

$(BUILD)/embedded_files.o: $(BUILD)/embedded_files.c
	$(call compile,$(CFLAGS))

# Linters. A stamp for each file that clang-tidy has passed keeps a second run short.

FORMATTED := $(SOURCES) $(C_LIBRARY) $(C_LIBRARY_HOST) $(C_LIBRARY_HEADERS) \
  $(wildcard include/weft/*.h hls/*/*.h hls/*/runtime/*.[ch] tests/unit/*.[ch] tests/fuzzers/*.[ch])
TIDY_STAMPS := $(patsubst %.c,$(BUILD)/tidy/%.passed,$(SOURCES) $(UNIT_SOURCES) $(FUZZER_SOURCES))
LIBRARY_TIDY_STAMPS := $(patsubst %.c,$(BUILD)/tidy/%.passed,$(C_LIBRARY) $(C_LIBRARY_HOST))

$(BUILD)/tidy/%.passed: %.c .clang-tidy | test-packages
	$(call announce,tidy $<) $(CLANG_TIDY) --quiet $< -- $(LANGUAGE) -fno-caret-diagnostics
	@$(CC) $(LANGUAGE) -MM -MP -MT $@ -MF $(@:.passed=.d) $< && touch $@

$(LIBRARY_TIDY_STAMPS): $(BUILD)/tidy/%.passed: %.c .clang-tidy $(C_LIBRARY_HEADERS) \
  $(BUILD)/float_tables.h | test-packages
	$(call announce,tidy $<) $(CLANG_TIDY) --quiet $< -- $(LANGUAGE) -isystem $(BUILD) \
	  -fno-caret-diagnostics
	@touch $@

lint: $(TIDY_STAMPS) $(LIBRARY_TIDY_STAMPS) $(VENV)/installed
	@$(CLANG_FORMAT) --dry-run --Werror $(FORMATTED)
	$(VENV)/bin/ruff format --check --quiet
	$(VENV)/bin/ruff check --quiet
	$(VENV)/bin/mypy

format: $(VENV)/installed
	@$(CLANG_FORMAT) -i $(FORMATTED)
	$(VENV)/bin/ruff format --quiet

# Installing. weft is linked straight into place, so that `sudo make install` leaves build/ as it is.

INSTALLED := $(DESTDIR)$(PREFIX)
MANUAL_PAGE := share/man/man1/weft.1
COMPLETION := share/bash-completion/completions/weft

install: hls/support/installation.c $(BUILD)/hls/cli/main.o $(BUILD)/libweft.a
	$(if $(filter /%,$(firstword $(PREFIX))),,$(error PREFIX must be an absolute path))
	install -d $(foreach folder,bin share/doc/weft $(dir $(MANUAL_PAGE) $(COMPLETION)),"$(INSTALLED)/$(folder)")
	@umask 022 && $(CC) $(LANGUAGE) $(CFLAGS) $(LDFLAGS) -o "$(INSTALLED)/bin/weft" $^ $(LIBRARIES) \
	  $(call own_paths,$(PREFIX)/share/weft/include,$(PREFIX)/bin)
	install -D -m 644 -t "$(INSTALLED)/share/weft/include/weft" include/weft/*.h
	umask 022 && cp -R README.md CHANGELOG.md docs examples "$(INSTALLED)/share/doc/weft"
	umask 022 && "$(INSTALLED)/bin/weft" --manual > "$(INSTALLED)/$(MANUAL_PAGE)"
	umask 022 && "$(INSTALLED)/bin/weft" --completion > "$(INSTALLED)/$(COMPLETION)"

uninstall:
	$(RM) -r $(foreach path,bin/weft share/weft share/doc/weft $(MANUAL_PAGE) $(COMPLETION),"$(INSTALLED)/$(path)")

deb: $(BUILD)/weft
	@$(INSTALL_PACKAGES) dpkg-dev
	$(RM) -r $(BUILD)/package
	$(MAKE) --no-print-directory install DESTDIR=$(BUILD)/package PREFIX=/usr LDFLAGS='$(LDFLAGS) -s'
	sh tools/make_deb.sh $(BUILD)/package '$(RUNNING_PACKAGES)' 'make $(SIMULATION_PACKAGES) $(SYNTHESIS_PACKAGES)'

# Running

demo: $(BUILD)/weft simulation-packages
	$(BUILD)/weft sim examples/kernels/fir.c --testbench examples/kernels/fir_tb.c -o $(BUILD)/demo

test: lint ecp5-router $(BUILD)/weft $(SANITIZED)/weft $(UNIT_TESTS)
	WEFT_BUILD=$(BUILD) $(VENV)/bin/pytest --numprocesses=auto $(PYTEST_FLAGS)

fuzz: $(BUILD)/weft test-packages
	python3 -m tools.fuzz --weft $(BUILD)/weft --output $(BUILD)/fuzz $(FUZZ_FLAGS)

bench: $(BUILD)/weft test-packages
	python3 tools/bench.py --weft $(BUILD)/weft examples/kernels \
	  $(if $(SUITES),--suites "$(SUITES)") $(BENCH_FLAGS)

check-netlists: $(BUILD)/weft test-packages
	python3 tools/check_netlists.py examples/kernels --weft $(BUILD)/weft --output $(BUILD)/netlists \
	  $(NETLIST_FLAGS)

check-float: $(BUILD)/weft simulation-packages
	python3 tools/check_float.py --weft $(BUILD)/weft --output $(BUILD)/float $(FLOAT_FLAGS)

measure-scaling: $(BUILD)/weft simulation-packages
	python3 -m tools.scaling --weft $(BUILD)/weft $(SCALING_FLAGS)

measure-schedulers: $(BUILD)/weft
	python3 tools/measure_schedulers.py --weft $(BUILD)/weft "$(or $(GRAPHS),$(error set GRAPHS to a folder))"

techlib: test-packages ecp5-router
	@$(INSTALL_PACKAGES) fpga-icestorm-chipdb
	PATH="$(abspath $(ROUTER))/bin:$$PATH" python3 techlib/measure.py

measure-timing: $(BUILD)/weft test-packages ecp5-router
	python3 tools/measure_timing.py --weft $(BUILD)/weft --cache $(BUILD)/timing-cache $(TIMING_FLAGS) \
	  examples/kernels examples/more

clean:
	$(RM) -r $(BUILD)

-include $(wildcard $(foreach tree,$(BUILD) $(SANITIZED) $(FUZZED) $(BUILD)/tidy, \
  $(tree)/hls/*/*.d $(tree)/tests/*/*.d))
