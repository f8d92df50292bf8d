#include "elastic/buffers.h"

void place_buffers(Circuit *circuit, const Target *target) {
  (void)target;
  uint32_t count = circuit->pipes.count;
  for (PipeId pipe = 0; pipe < count; pipe++)
    if (circuit_pipe(circuit, pipe)->goes_back) {
      ComponentId buffer = circuit_insert(circuit, pipe, COMPONENT_BUFFER);
      circuit_component(circuit, buffer)->buffering = (Buffering){2, true, true, NO_NODE};
    }
}
