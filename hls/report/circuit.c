#include "report/circuit.h"

#include "elastic/timing.h"
#include "report/json_values.h"

#include <inttypes.h>

json_t *components_json(const Circuit *circuit) {
  uint32_t counts[COMPONENT_FAIL + 1] = {0};
  FOR_EACH (component, circuit->components)
    counts[component->kind]++;
  json_t *kinds = json_object();
  for (ComponentKind kind = 0; kind < COUNT_OF(counts); kind++)
    if (counts[kind])
      json_object_set_new(kinds, component_kind_name(kind), json_integer(counts[kind]));
  return kinds;
}

static const Pipe *carried(const Circuit *circuit, const Component *buffer) {
  return circuit_pipe(circuit, buffer->outputs.items[0]);
}

json_t *buffers_json(const Circuit *circuit) {
  json_t *list = json_array();
  FOR_EACH (buffer, circuit->components)
    if (buffer->kind == COMPONENT_BUFFER)
      json_array_append_new(
          list,
          json_pack("{sosisisisbsb}", "name", text_or_null(carried(circuit, buffer)->name), "line",
                    (int)buffer->location.line, "width", (int)carried(circuit, buffer)->width,
                    "slots", (int)buffer_capacity(buffer->buffering.slots), "cuts_valid",
                    buffer->buffering.cuts_forward, "cuts_ready", buffer->buffering.cuts_ready));
  return list;
}

void print_circuit(FILE *stream, const Circuit *circuit) {
  uint32_t buffers = 0;
  uint64_t bits = 0;
  FOR_EACH (buffer, circuit->components)
    if (buffer->kind == COMPONENT_BUFFER) {
      buffers++;
      bits += (uint64_t)buffer_capacity(buffer->buffering.slots) * carried(circuit, buffer)->width;
    }
  fprintf(stream,
          "  circuit  elastic, of %u components; buffers are %u, and hold %" PRIu64 " bits\n",
          circuit->components.count, buffers, bits);
}
