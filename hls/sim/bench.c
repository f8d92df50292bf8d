#include "sim/bench.h"

#include "ir/register_map.h"
#include "support/number.h"

#include <string.h>

enum { SHORTEST_NAME_LENGTH = 16, USUAL_MEMORY_LATENCY = 8 };

#define TRY_BUILTIN "or give --simulator builtin, which tests the core without its adapters"

bool interface_can_stall(const Interface *interface) {
  FOR_EACH (argument, interface->arguments)
    if (argument_is_queued(argument))
      return true;
  return interface_has_shell(interface) || interface->call_interval;
}

uint32_t master_latency(const Master *master) {
  uint32_t latency = 0;
  FOR_EACH (argument, master->arguments)
    latency = MAX(latency, (*argument)->attachment.latency);
  return latency ? latency : USUAL_MEMORY_LATENCY;
}

uint32_t carried_width(OuterPortVector ports, const Member *member) {
  FOR_EACH (port, ports)
    if (port->role == OUTER_DATA && port->low <= member->low &&
        member->low < port->low + port->used)
      return MIN(member->width, port->low + port->used - member->low);
  return find_outer_port(ports, OUTER_DATA, false) || find_outer_port(ports, OUTER_DATA, true)
             ? 0
             : member->width;
}

static bool has_handshake(OuterPortVector ports, bool is_of_writing) {
  return find_outer_port(ports, OUTER_VALID, is_of_writing) ||
         find_outer_port(ports, OUTER_READY, is_of_writing);
}

static Model argument_model(const Bench *bench, const Argument *argument) {
  Model model = {.argument = argument,
                 .ports = argument_outer_ports(bench->arena, argument),
                 .index = bench->models.count,
                 .depth = MAX(argument->length, 1)};
  FOR_EACH (call, bench->recording->calls)
    model.depth = MAX(model.depth, (*call)[model.index].count);
  model.has_source = has_handshake(model.ports, false);
  model.is_sampled = find_outer_port(model.ports, OUTER_DATA, true) &&
                     !find_outer_port(model.ports, OUTER_VALID, true);
  return model;
}

static Model result_model(const Bench *bench) {
  Argument *result = NEW(bench->arena, Argument);
  *result = (Argument){.port = RESULT_NAME, .type = bench->interface->result, .is_written = true};
  Model model = {.argument = result, .index = bench->models.count, .depth = 1, .is_result = true};
  uint32_t width = result->type.width;
  if (interface_has_result_port(bench->interface))
    PUSH(bench->arena, &model.ports,
         (OuterPort){RESULT_NAME, OUTER_DATA, width, true, true, 0, width});
  return model;
}

// An output without a valid is right at ap_done only if no later call can have changed it by then.
static bool can_sample_overlapped(const Bench *bench) {
  FOR_EACH (model, bench->models)
    if (find_outer_port(model->ports, OUTER_READY, true))
      return false;
  return bench->is_free && !bench->interface->call_interval;
}

// Why the values of an argument could not be told apart if calls overlapped; NULL if they could.
static const char *obstacle_to_overlap(const Model *model, bool can_sample) {
  const Argument *argument = model->argument;
  if (argument->is_probed)
    return "the C asks whether it is empty or full";
  if (argument_slave_bundle(argument))
    return "it lies in a register map";
  if (argument_ram_ports(argument) || argument_is_on_master(argument))
    return "it lies in a memory";
  if (argument->kind == ARGUMENT_POINTER && argument->is_volatile)
    return "it is volatile";
  return model->is_sampled && !can_sample ? "it has no valid signal" : NULL;
}

// A design that starts its own calls cannot be made to wait for the testbench.
static void plan_overlap(Bench *bench) {
  const Interface *interface = bench->interface;
  bool must_overlap = bench->is_free && interface_overlaps_calls(interface);
  bool can_sample = can_sample_overlapped(bench);
  bench->overlaps = !bench->has_slaves && (must_overlap || interface->call_interval ||
                                           interface->control == CONTROL_CHAIN);
  FOR_EACH (model, bench->models) {
    const Argument *argument = model->argument;
    const char *obstacle = obstacle_to_overlap(model, can_sample);
    bench->overlaps &= !obstacle;
    bool needs_settling = argument->is_probed || argument_slave_bundle(argument);
    if (obstacle && (must_overlap || (bench->is_free && needs_settling)))
      fail_at(argument->location,
              "with ap_ctrl_none, a testbench cannot tell which call uses '%s', since %s\n"
              "simulate it with ap_ctrl_hs, " TRY_BUILTIN,
              argument->name, obstacle);
  }
  if (bench->is_free && (bench->has_slaves || !bench->sees_inside))
    fail_at(interface->location,
            "with ap_ctrl_none, nothing in the %s shows where a call ends\n"
            "simulate it with ap_ctrl_hs",
            bench->has_slaves ? "register map" : "netlist");
}

static void check_bases(const Master *master) {
  const Argument *first = NULL;
  FOR_EACH (argument, master->arguments) {
    if ((*argument)->attachment.base != BASE_ZERO)
      continue;
    if (first)
      fail_at((*argument)->attachment.location,
              "with offset=off, '%s' and '%s' both lie at address 0 of one bus\n"
              "give each a bundle of its own, or use offset=slave",
              first->name, (*argument)->name);
    first = *argument;
  }
}

bool begins_with_left_word(const Bench *bench, const Model *model, uint32_t call) {
  if (!call || !model->argument->is_probed)
    return false;
  const Values *earlier = &bench->recording->calls.items[call - 1][model->index];
  return earlier->count > earlier->used_to;
}

static void check_left_words(const Bench *bench, const Model *model) {
  for (uint32_t call = 0; call < bench->recording->calls.count; call++) {
    if (!begins_with_left_word(bench, model, call))
      continue;
    const Values *earlier = &bench->recording->calls.items[call - 1][model->index],
                 *values = &bench->recording->calls.items[call][model->index];
    if (!values->count || memcmp(earlier->before + (earlier->used_to * earlier->size),
                                 values->before, values->size) != 0)
      fail_at(model->argument->location,
              "call %u leaves a word in '%s' that is gone in call %u, and no port can take a word "
              "back\nkeep it in the stream, " TRY_BUILTIN,
              call, model->argument->name, call + 1);
  }
}

Bench bench_plan(Arena *arena, const Interface *interface, const Recording *recording,
                 bool sees_inside) {
  Bench bench = {.arena = arena,
                 .interface = interface,
                 .recording = recording,
                 .masters = interface_masters(arena, interface),
                 .has_slaves = interface_slaves(arena, interface).count != 0,
                 .is_free = interface->control == CONTROL_NONE,
                 .sees_inside = sees_inside,
                 .name_length = SHORTEST_NAME_LENGTH};
  FOR_EACH (argument, interface->arguments) {
    Model model = argument_model(&bench, argument);
    PUSH(arena, &bench.models, model);
    bench.has_probes |= argument->is_probed;
  }
  if (interface->result.width) {
    Model model = result_model(&bench);
    PUSH(arena, &bench.models, model);
  }
  bench.width = bench.masters.count ? INDEX_WIDTH : 1;
  plan_overlap(&bench);
  FOR_EACH (master, bench.masters)
    check_bases(master);
  FOR_EACH (model, bench.models) {
    check_left_words(&bench, model);
    model->has_sink =
        model->argument->is_written && (argument_is_queued(model->argument) || bench.overlaps);
    bench.width = MAX(bench.width, model->argument->type.width);
    bench.name_length = MAX(bench.name_length, (uint32_t)strlen(model->argument->port) + 1);
  }
  return bench;
}
