# `make` compiles scale.c and runs the cocotb test in Icarus. It needs the packages of
# tests/requirements.txt on the PATH, as in:  PATH=$PWD/../../build/venv/bin:$PATH make

WEFT ?= ../../build/weft
OUT ?= weft-out

.PHONY: test
test: $(OUT)/scale.v
	PYTHONPATH="$(CURDIR)" $(MAKE) -C $(OUT) -f "$$(cocotb-config --makefiles)/Makefile.sim" \
	  SIM=icarus VERILOG_SOURCES=scale.v TOPLEVEL=scale MODULE=test_scale
	! grep -q '<failure' $(OUT)/results.xml

$(OUT)/scale.v: scale.c
	$(WEFT) build $< -o $(OUT)
