// The names of ports.
#include "ir/interface.h"
#include "support/text.h"

#include <string.h>

#define SCALAR(text) {.name = text, .kind = ARGUMENT_SCALAR, .is_read = true}
#define POINTER(text, reads)                                                                       \
  {.name = text, .kind = ARGUMENT_POINTER, .is_read = reads, .is_written = true}
#define ARRAY(text, writes)                                                                        \
  {.name = text, .kind = ARGUMENT_ARRAY, .is_read = true, .is_written = writes}

static const struct {
  const char *top;
  Argument arguments[4];
  const char *names; // of the module and then its ports
} cases[] = {
    {"f", {POINTER("x", false), POINTER("y", true)}, "f x x_ap_vld y_i y_o y_o_ap_vld"},
    {"f",
     {ARRAY("a", true)},
     "f a_address0 a_ce0 a_we0 a_d0 a_q0 a_address1 a_ce1 a_we1 a_d1 a_q1"},
    {"f",
     {ARRAY("input", false)},
     "f input_r_address0 input_r_ce0 input_r_q0 input_r_address1 input_r_ce1 input_r_q1"},
    {"f", {SCALAR("logic"), SCALAR("ap_clk"), SCALAR("delete")}, "f logic_r ap_clk_r delete"},
    {"f", {SCALAR("reg"), SCALAR("reg_r")}, "f reg_r2 reg_r"},
    {"f", {SCALAR("y_ap_vld"), POINTER("y", false)}, "f y_ap_vld_r y y_ap_vld"},
    {"f", {SCALAR("a.b"), SCALAR("a_b"), SCALAR("1"), SCALAR("é")}, "f a_b_r a_b _1 _c3_a9"},
    {"sum", {SCALAR("sum"), SCALAR("process")}, "sum sum_r process_r"},
    {"sum", {POINTER("sum", true)}, "sum sum_i sum_o sum_o_ap_vld"},
    {"table", {SCALAR("x")}, "table_r x"},
};

int main(void) {
  Arena *arena = arena_create();
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Interface interface = {.name = cases[i].top};
    for (size_t j = 0; j < COUNT_OF(cases[i].arguments) && cases[i].arguments[j].name; j++)
      PUSH(arena, &interface.arguments, cases[i].arguments[j]);
    interface_name_ports(arena, &interface);
    const char *names = interface.module;
    FOR_EACH (argument, interface.arguments) {
      PortVector ports = argument_ports(arena, argument);
      FOR_EACH (port, ports)
        names = text_format(arena, "%s %s", names, port->name);
    }
    if (strcmp(names, cases[i].names) != 0)
      fail_internal("wanted %s, got %s", cases[i].names, names);
  }
  arena_destroy(arena);
  return 0;
}
