# `make` compiles scale.c and runs the cocotb test in Icarus. It needs the packages of
# tests/requirements.txt on the PATH, as in:  PATH=$PWD/../../build/venv/bin:$PATH make

WEFT ?= $(or $(wildcard ../../build/weft),weft)
OUT ?= weft-out

.PHONY: test
test: $(OUT)/scale.v
	rm -f $(OUT)/results.xml
	PYTHONPATH="$(CURDIR)" $(MAKE) -C $(OUT) -f "$$(cocotb-config --makefiles)/Makefile.sim" \
	  PYTHON_BIN="$$(cocotb-config --python-bin)" \
	  SIM=icarus VERILOG_SOURCES=scale.v TOPLEVEL=scale MODULE=test_scale results.xml
	! grep -q '<failure' $(OUT)/results.xml

$(OUT)/scale.v: scale.c
	"$(WEFT)" build $< -o $(OUT)
