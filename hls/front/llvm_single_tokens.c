#include "front/llvm_single_tokens.h"

#include "front/c_front.h"
#include "front/llvm_debug.h"
#include "front/llvm_points_to.h"

static bool leaves_token(Offsets offsets, Access access, int64_t token_size) {
  if (offsets.stride)
    return offsets.stride % token_size == 0;
  int64_t size = access.size == UNKNOWN_SIZE ? 0 : (int64_t)access.size;
  return offsets.residue < 0 || offsets.residue + size > token_size;
}

static void check_access(LlvmUnit *unit, PointsTo *analysis, Access access,
                         const Signature *signature, IndexVector pointers) {
  Targets targets = targets_of(analysis, access.pointer);
  IndexVector objects = real_objects(targets);
  if (objects.count != 1) // the offsets may be another object's
    return;
  FOR_EACH (index, pointers) {
    const Parameter *parameter = &signature->parameters.items[*index];
    if (analysis->objects.items[objects.items[0]].value == LLVMGetParam(unit->top, *index) &&
        leaves_token(targets.offsets, access,
                     (int64_t)(parameter->type.words * parameter->type.word.size)))
      fail_at(nearest_location(unit, access.instruction),
              "this indexes '%s', which points to one token\ngive its rate in the declaration, as "
              "in %s[4], or on the edge, as in %s=4",
              parameter->name, parameter->name, parameter->is_output ? "produce" : "consume");
  }
}

void refuse_indexed_tokens(LlvmUnit *unit, const Signature *signature, IndexVector pointers) {
  Interface interface = {.name = signature->function, .location = signature->location};
  FOR_EACH (parameter, signature->parameters)
    PUSH(unit->scratch, &interface.arguments,
         (Argument){.name = parameter->name, .kind = ARGUMENT_ARRAY, .type = parameter->type.word});
  unit->interface = &interface;
  flatten_top(unit);
  PointsTo analysis = find_points_to(unit);
  FOR_EACH (access, analysis.accesses)
    check_access(unit, &analysis, *access, signature, pointers);
  unit->interface = NULL;
}
