#include "sim/deadlock_watch.h"

#include "flow/deadlock.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

#define WAIT "\nwait "

// Only the printer knows which names the signals get.
static const char **printed_names(Arena *arena, const Netlist *netlist) {
  char *text;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  ASSERT(stream);
  VerilogIndex index = {.arena = arena};
  verilog_print_file(stream, NULL, netlist, &index);
  fclose(stream);
  free(text);
  return index.names;
}

const char *deadlock_watch_text(Arena *arena, const Design *design) {
  const Graph *logic = design->netlist->logic;
  const char **names = printed_names(arena, design->netlist);
  const char *core = design->shell ? text_format(arena, "dut.%s", design->netlist->module) : "dut";
  StringVector lines = {0};
  PUSH(arena, &lines,
       text_format(arena,
                   "  integer lull = 0;  // cycles for which all tasks have waited\n"
                   "  always @(posedge ap_clk) begin\n"
                   "    lull <= %s.%s && !ap_rst ? lull + 1 : 0;\n"
                   "    if (lull > %u) begin\n"
                   "      $display(\"FAIL: call %%0d: " DEADLOCK "\", control.finished + 1);",
                   core, names[graph_node(logic, design->netlist->deadlock)->attribute],
                   tasks_patience(design)));
  uint32_t number = 0;
  FOR_EACH (wait, design->tasks->joined.waits) {
    const char *name = names[graph_node(logic, wait->waits)->attribute];
    if (name)
      PUSH(arena, &lines,
           text_format(arena, "      if (%s.%s) $display(\"wait %u: %s\");", core, name, number,
                       name));
    number++;
  }
  PUSH(arena, &lines, "      $stop;\n    end\n  end\n\n");
  return text_join(arena, lines, "\n");
}

const char *deadlock_watch_explain(Arena *arena, const Design *design, const char *verdict) {
  uint32_t count = design->tasks->joined.waits.count;
  bool *waits = NEW_ARRAY(arena, bool, count);
  for (const char *line = strstr(verdict, WAIT); line; line = strstr(line + 1, WAIT)) {
    uint64_t number = strtoull(line + strlen(WAIT), NULL, 10);
    if (number < count)
      waits[number] = true;
  }
  return text_format(arena, "%.*s\n  %s\n", (int)strcspn(verdict, "\n"), verdict,
                     deadlock_text(arena, design->tasks, waits, "\n  "));
}
