// The reader of Verilog templates. Each word of the text is offered as a parameter or as a port.
// seeds: rtl_templates/elastic_*.v
#include "harness.h"

#include "rtl/template_logic.h"
#include "support/text.h"

#include <ctype.h>
#include <string.h>

enum { WIDEST_PORT = 128, LARGEST_PARAMETER = 4 };

void fuzz_text(Arena *arena, const char *text, const char *path) {
  (void)path;
  Netlist *netlist = netlist_create("top");
  Generator generator = {
      .arena = arena, .netlist = netlist, .builder = {netlist->logic, ENTRY_BLOCK, NOWHERE}};
  Net wires[WIDEST_PORT];
  for (uint32_t index = 0; index < WIDEST_PORT; index++)
    wires[index] = add_signal(&generator, SIGNAL_WIRE, PART_CONTROLLER, 1, "pin");
  Instance instance = {.template = "fuzzed", .name = "part"};
  VECTOR(TemplatePin) pins = {0};
  for (char *rest = text_copy(arena, text, strlen(text)), *word; (word = strsep(&rest, " \n,([-"));)
    if (isupper((unsigned char)*word))
      PUSH(arena, &instance.parameters,
           (InstanceParameter){word, 1 + (uint32_t)(strlen(text) % LARGEST_PARAMETER)});
    else if (*word && strncmp(word, "ap_", strlen("ap_")) != 0)
      PUSH(arena, &pins, (TemplatePin){word, wires});
  PUSH(arena, &pins, (TemplatePin){0});
  const char *fault = lay_module_text(&generator, text, instance, pins.items);
  ASSERT(!fault || (fault >= text && fault <= text + strlen(text)));
}
