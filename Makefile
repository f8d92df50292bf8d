BUILD ?= build
LLVM_CONFIG ?= llvm-config-19

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Werror
INCLUDES = -Ihls -isystem $(shell $(LLVM_CONFIG) --includedir) -D_GNU_SOURCE \
  -DWEFT_LLVM_BINARIES='"$(shell $(LLVM_CONFIG) --bindir)"'
LIBRARIES = $(shell $(LLVM_CONFIG) --ldflags --libs) -lclang -lcgraph -ljansson -lm

SOURCES := $(filter-out hls/cli/main.c,$(wildcard hls/*/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/embedded_files.o
EMBEDDED := $(sort $(wildcard rtl_templates/*.v hls/*/runtime/* techlib/xc7 techlib/textbook))

$(BUILD)/weft: $(BUILD)/hls/cli/main.o $(BUILD)/libweft.a
	$(CC) $(CFLAGS) -o $@ $^ $(LIBRARIES)

$(BUILD)/libweft.a: $(OBJECTS)
	$(RM) $@ && $(AR) rcs $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) -std=c11 $(CFLAGS) $(WARNINGS) $(INCLUDES) -MMD -c -o $@ $<

$(BUILD)/embedded_files.o: tools/embed.sh $(EMBEDDED)
	@mkdir -p $(@D)
	sh tools/embed.sh $(EMBEDDED) | $(CC) -Ihls -x c -c -o $@ -

-include $(OBJECTS:.o=.d) $(BUILD)/hls/cli/main.d
