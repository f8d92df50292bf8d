# `make` compiles scale.c and runs the cocotb test in Icarus. It needs the packages of
# tests/requirements.txt on the PATH, as in:  PATH=$PWD/../../build/venv/bin:$PATH make

WEFT ?= $(or $(wildcard ../../build/weft),weft)
OUT ?= weft-out

# cocotb's own makefiles do not work from a path with a space, so this starts Icarus itself.
.PHONY: test
test: $(OUT)/scale.v
	rm -f $(OUT)/results.xml
	echo +timescale+1ns/1ps > $(OUT)/timescale.f
	iverilog -f $(OUT)/timescale.f -o $(OUT)/scale.vvp $<
	cd $(OUT) && VIRTUAL_ENV="$$("$$(cocotb-config --python-bin)" -c 'import sys; print(sys.prefix)')" \
	  LIBPYTHON_LOC="$$(cocotb-config --libpython)" PYTHONPATH="$(CURDIR)" \
	  TOPLEVEL=scale MODULE=test_scale \
	  vvp -M "$$(cocotb-config --lib-dir)" -m libcocotbvpi_icarus scale.vvp
	grep -q '<testcase' $(OUT)/results.xml && ! grep -q '<failure' $(OUT)/results.xml

$(OUT)/scale.v: scale.c
	"$(WEFT)" build $< -o $(OUT)
