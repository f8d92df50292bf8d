// Plays the module's surroundings. It knows the ports by their names alone, as a user does.
#include "rtl/netlist_check.h"

#include "ir/node_values.h"
#include "rtl/channel_model.h"
#include "support/number.h"
#include "support/text.h"

#include <inttypes.h>

enum {
  EFFORT = 15000000, // in nodes evaluated, after which no other call starts
  RESTING_CYCLES = 2,
  // A call is endless after so many cycles, and some for each step of the source.
  CYCLE_ALLOWANCE = 10000,
  CYCLES_FOR_STEP = 16,
};

// The ports of one argument.
typedef struct {
  NodeId input, output, valid;
  RamState *ram;
  ChannelModel *channel;
} Harness;

typedef struct {
  const Netlist *netlist;
  const Interface *interface;
  const NetlistTrial *trial;
  uint64_t cycles_for_step, effort;
  CycleCounts *cycles;
  // These are made anew at each reset.
  Arena *arena;
  NetlistInterpreter *interpreter;
  StringMap ports;
  Harness *harnesses;
  uint32_t calls;
  uint64_t stall_seed;
  bool may_stall, has_masters;
  const char *channel_fault;
} Bench;

static uint64_t *value_of(const Bench *bench, NodeId signal) {
  return netlist_interpreter_value(bench->interpreter, signal);
}

static uint64_t *control(const Bench *bench, const char *port) {
  return value_of(bench, string_map_get(&bench->ports, port));
}

static Harness attach(Bench *bench, const Argument *argument) {
  NodeId pins[ARRAY_PORTS][PORT_ROLE_COUNT] = {0};
  PortVector ports = argument_ports(bench->arena, argument);
  FOR_EACH (port, ports)
    pins[port->ram_port][port->role] = string_map_get(&bench->ports, port->name);
  if (argument->kind <= ARGUMENT_POINTER)
    return (Harness){
        .input = pins[0][PORT_INPUT], .output = pins[0][PORT_OUTPUT], .valid = pins[0][PORT_VALID]};
  if (!argument_ram_ports(argument)) {
    bench->may_stall = true;
    bench->has_masters |= argument_is_on_master(argument);
    return (Harness){.channel =
                         channel_model_create(bench->arena, bench->interpreter, argument, pins[0])};
  }
  Ram ram = {
      .memory = {.name = argument->name, .width = argument->type.width, .length = argument->length},
      .style = RAM_EXTERNAL,
      .output_registers = argument_read_latency(argument) - 1};
  for (uint32_t side = 0; side < argument_ram_ports(argument); side++)
    PUSH(bench->arena, &ram.ports,
         (RamPort){pins[side][PORT_ENABLE], pins[side][PORT_ADDRESS], pins[side][PORT_WRITE_ENABLE],
                   pins[side][PORT_WRITE_DATA], pins[side][PORT_READ_DATA]});
  return (Harness){.ram = netlist_interpreter_attach(bench->interpreter, ram)};
}

static void reset(void *context, Arena *arena, uint64_t noise_seed) {
  Bench *bench = context;
  bench->arena = arena;
  bench->interpreter = netlist_interpreter_create(arena, bench->netlist, noise_seed);
  bench->calls = (uint32_t)noise_seed; // so that only some sequences begin with a rest
  bench->ports = netlist_ports(arena, bench->netlist);
  bench->stall_seed = noise_seed;
  bench->may_stall = interface_has_clock_enable(bench->interface);
  bench->harnesses = NEW_ARRAY(arena, Harness, bench->interface->arguments.count);
  for (uint32_t index = 0; index < bench->interface->arguments.count; index++)
    bench->harnesses[index] = attach(bench, &bench->interface->arguments.items[index]);
}

static void withdraw_inputs(Bench *bench) {
  *control(bench, "ap_start") = false;
  for (uint32_t index = 0; index < bench->interface->arguments.count; index++)
    if (bench->harnesses[index].input)
      netlist_interpreter_scramble(bench->interpreter, bench->harnesses[index].input);
}

static void connect_arrays(Bench *bench, const ArgumentValue *arguments) {
  for (uint32_t index = 0; index < bench->interface->arguments.count; index++) {
    RamState *state = bench->harnesses[index].ram;
    if (state)
      *state = (RamState){state->ram, arguments[index].words, arguments[index].length, false,
                          state->stages};
  }
}

static void offer_inputs(Bench *bench, const ArgumentValue *arguments) {
  *control(bench, "ap_start") = true;
  for (uint32_t index = 0; index < bench->interface->arguments.count; index++)
    if (bench->harnesses[index].input)
      copy_word(value_of(bench, bench->harnesses[index].input), arguments[index].words,
                bench->interface->arguments.items[index].type.width);
}

// Calls take turns at three rates of stalls, so that both full and empty pipelines are met.
static uint32_t stall_percent(const Bench *bench) {
  return MIN(bench->trial->stall_percent * (bench->calls % 3),
             MAX(bench->trial->stall_percent, 80U));
}

static void settle(Bench *bench, const ArgumentValue *arguments) {
  uint32_t percent = stall_percent(bench);
  for (uint32_t index = 0; index < bench->interface->arguments.count; index++)
    if (bench->harnesses[index].channel)
      channel_model_offer(bench->harnesses[index].channel, &arguments[index], percent,
                          &bench->stall_seed);
  if (interface_has_clock_enable(bench->interface))
    *control(bench, "ap_ce") = random_next(&bench->stall_seed) % 100 >= percent;
  netlist_interpreter_settle(bench->interpreter);
}

// Takes the outputs of a settled cycle, and ends it.
static void end_cycle(Bench *bench, ArgumentValue *arguments) {
  for (uint32_t index = 0; index < bench->interface->arguments.count; index++) {
    const Harness *harness = &bench->harnesses[index];
    if (harness->channel && !bench->channel_fault)
      bench->channel_fault = channel_model_take(harness->channel, &arguments[index]);
    if (harness->valid && *value_of(bench, harness->valid)) {
      copy_word(arguments[index].words, value_of(bench, harness->output),
                bench->interface->arguments.items[index].type.width);
      arguments[index].is_written = true;
    }
  }
  netlist_interpreter_clock(bench->interpreter);
  bench->effort += bench->netlist->logic->nodes.count;
}

static const char *rest(Bench *bench, ArgumentValue *arguments) {
  for (uint32_t cycle = 0; cycle < RESTING_CYCLES; cycle++) {
    withdraw_inputs(bench);
    settle(bench, arguments);
    if (!*control(bench, "ap_idle") || *control(bench, "ap_done") || *control(bench, "ap_ready"))
      return "the handshake is not idle before the call";
    end_cycle(bench, arguments);
  }
  for (uint32_t index = 0; index < bench->interface->arguments.count; index++) {
    const RamState *ram = bench->harnesses[index].ram;
    if (ram ? ram->is_written : arguments[index].is_written)
      return "an argument is written before the call";
  }
  return NULL;
}

static const char *count_cycles(const Bench *bench, uint64_t cycles) {
  CycleCounts *counts = bench->cycles;
  *counts =
      (CycleCounts){counts->total + cycles, MIN(counts->fewest, cycles), MAX(counts->most, cycles)};
  bool is_early = cycles < bench->trial->latency.minimum;
  bool is_late = cycles > bench->trial->latency.maximum;
  // Among tasks, a stall can even save a cycle, as when a word then passes a RAM by.
  bool is_excused =
      bench->may_stall &&
      (bench->netlist->deadlock ? stall_percent(bench) || bench->has_masters : is_late);
  if (is_excused || (!is_early && !is_late))
    return NULL;
  return text_format(bench->arena, "it takes %" PRIu64 " cycles, but the reported %s is %" PRIu64,
                     cycles, is_early ? "minimum" : "maximum",
                     is_early ? bench->trial->latency.minimum : bench->trial->latency.maximum);
}

static const char *end_call(const Bench *bench, uint64_t cycles) {
  for (uint32_t index = 0; index < bench->interface->arguments.count; index++)
    if (bench->harnesses[index].channel && channel_model_is_busy(bench->harnesses[index].channel))
      return "words that were requested are not read";
  return count_cycles(bench, cycles);
}

static const char *run_until_done(Bench *bench, ArgumentValue *arguments, uint64_t cycle_limit,
                                  Bits *result) {
  const uint64_t *start = control(bench, "ap_start"), *ready = control(bench, "ap_ready"),
                 *done = control(bench, "ap_done"), *idle = control(bench, "ap_idle");
  NodeId deadlock = bench->netlist->deadlock;
  uint32_t lull = 0;
  for (uint64_t cycles = 1; cycles <= cycle_limit; cycles++) {
    settle(bench, arguments);
    lull = deadlock && *value_of(bench, deadlock) ? lull + 1 : 0;
    if (lull > bench->trial->patience)
      return bench->trial->describe_deadlock(bench->arena, bench->trial->context,
                                             bench->interpreter);
    if (*idle || (*ready && !*start) || (*done && *start && !*ready))
      return "the handshake is broken";
    if (bench->interface->may_fail && *control(bench, "ap_error"))
      return "ap_error is high";
    bool is_ready = *ready, is_done = *done;
    if (is_done && bench->interface->result.width)
      *result = bits_from_words(bench->interface->result.width, control(bench, "ap_return"));
    end_cycle(bench, arguments);
    if (netlist_interpreter_fault(bench->interpreter))
      return netlist_interpreter_fault(bench->interpreter);
    if (bench->channel_fault)
      return bench->channel_fault;
    if (is_done)
      return end_call(bench, cycles);
    if (is_ready)
      withdraw_inputs(bench);
  }
  return text_format(bench->arena, "no ap_done in %" PRIu64 " cycles", cycle_limit);
}

static const char *call(void *context, ArgumentValue *arguments, uint64_t steps, Bits *result) {
  Bench *bench = context;
  connect_arrays(bench, arguments);
  const char *fault = bench->calls++ % 2 ? rest(bench, arguments) : NULL;
  if (fault)
    return fault;
  offer_inputs(bench, arguments);
  uint64_t derived_limit = CYCLE_ALLOWANCE + (steps * bench->cycles_for_step);
  return run_until_done(bench, arguments,
                        bench->trial->cycle_limit ? bench->trial->cycle_limit : derived_limit,
                        result);
}

static bool is_spent(const void *context) { return ((const Bench *)context)->effort > EFFORT; }

Difference netlist_check(Arena *arena, const NetlistTrial *trial, const Behaviour *behaviour,
                         CycleCounts *cycles) {
  *cycles = (CycleCounts){.fewest = UINT64_MAX};
  Bench bench = {trial->netlist, trial->interface, trial, CYCLES_FOR_STEP, .cycles = cycles};
  FOR_EACH (instance, trial->netlist->instances)
    bench.cycles_for_step = MAX(bench.cycles_for_step, CYCLES_FOR_STEP + divider_latency(instance));
  return behaviour_replay(
      arena, behaviour,
      &(Performer){trial->interface, &bench, reset, call, trial->cycle_limit ? NULL : is_spent});
}
