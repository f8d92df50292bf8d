// A call of the top is so many calls of each task. Where the top's calls overlap, the task that is
// furthest ahead accepts them, and each of the others has a queue of those that it has yet to
// start.
#include "rtl/task_joiner.h"

#include "ir/compose.h"
#include "support/number.h"
#include "support/text.h"

// How a task answers a call of the top.
typedef struct {
  Net ready, done;
} Answer;

static Net add_counter(Joiner *joiner, const Task *task, uint32_t width, const char *role) {
  Generator *generator = &joiner->generator;
  return add_state(generator, text_format(generator->netlist->arena, "%s_%s", task->name, role),
                   width, 0);
}

// The last of every `task->calls` pulses.
static Net last_pulse(Joiner *joiner, const Task *task, Net pulse, const char *role) {
  Builder *builder = &joiner->generator.builder;
  if (task->calls <= 1)
    return pulse;
  Net count = add_counter(joiner, task, index_width(task->calls), role);
  netlist_assign(joiner->generator.netlist, count, pulse,
                 build_next_in_cycle(builder, count, task->calls));
  return build_and(builder, pulse,
                   build_immediate(builder, OP_EQUAL, count, (int64_t)task->calls - 1));
}

static Answer answer_of(Joiner *joiner, uint32_t index) {
  const Task *task = &joiner->system->tasks.items[index];
  const TaskPins *pins = &joiner->pins[index];
  joiner->generator.builder.location = task->location;
  Net ready = last_pulse(joiner, task, pins->ready, "calls_started");
  const Signal *signal = netlist_signal(joiner->generator.netlist, pins->ready);
  bool is_ready_when_done =
      signal->assignments.count == 1 && signal->assignments.items[0].value == pins->done;
  return (Answer){ready,
                  is_ready_when_done ? ready : last_pulse(joiner, task, pins->done, "calls_done")};
}

// A task's scalar input, and the top's that it stands for.
typedef struct {
  Net inner, outer;
} Scalar;

typedef VECTOR(Scalar) ScalarVector;

static ScalarVector scalars_of(Joiner *joiner, uint32_t index) {
  const Task *task = &joiner->system->tasks.items[index];
  ScalarVector scalars = {0};
  for (uint32_t argument = 0; argument < task->ties.count; argument++) {
    Net inner = joiner->pins[index].arguments[argument]->of_role[PORT_INPUT];
    if (!inner)
      continue;
    Net outer =
        joiner->generator.argument_pins[task->ties.items[argument].index]->of_role[PORT_INPUT];
    if (outer)
      PUSH(joiner->generator.arena, &scalars, (Scalar){inner, outer});
  }
  return scalars;
}

// Whether it has happened since the last call of the top was done.
static Net add_latch(Joiner *joiner, const Task *task, Net pulse, const char *role) {
  Builder *builder = &joiner->generator.builder;
  Net latch = add_counter(joiner, task, 1, role);
  drive(&joiner->generator, latch,
        build_and(builder, build_or(builder, latch, pulse),
                  build_not(builder, joiner->generator.done)));
  return latch;
}

// Returns whether the task has done its part of the call.
static Net serve_one_call(Joiner *joiner, uint32_t index) {
  Generator *generator = &joiner->generator;
  Builder *builder = &generator->builder;
  const Task *task = &joiner->system->tasks.items[index];
  const TaskPins *pins = &joiner->pins[index];
  Answer answer = answer_of(joiner, index);
  Net is_done = add_latch(joiner, task, answer.done, "is_done");
  Net has_started =
      answer.ready == answer.done ? is_done : add_latch(joiner, task, answer.ready, "has_started");
  drive(generator, pins->start,
        build_and(builder, generator->start, build_not(builder, has_started)));
  ScalarVector scalars = scalars_of(joiner, index);
  FOR_EACH (scalar, scalars)
    drive(generator, scalar->inner, scalar->outer);
  if (pins->result) {
    Net kept = add_signal(generator, SIGNAL_REGISTER, PART_DATAPATH,
                          node_width(builder->graph, pins->result), "result");
    netlist_assign(generator->netlist, kept, build_not(builder, is_done), pins->result);
    drive(generator, generator->result, build_select(builder, is_done, kept, pins->result));
  }
  return build_or(builder, is_done, answer.done);
}

static void connect_serial_calls(Joiner *joiner) {
  Generator *generator = &joiner->generator;
  NodeVector endings = {0};
  for (uint32_t index = 0; index < joiner->system->tasks.count; index++)
    PUSH(generator->arena, &endings, serve_one_call(joiner, index));
  generator->builder.location = NOWHERE;
  Net done = build_tree(&generator->builder, OP_AND, endings.items, endings.count);
  drive(generator, generator->done, done);
  drive(generator, generator->ready, done);
  drive(generator, generator->idle, build_not(&generator->builder, generator->start));
}

// A queue that a word may pass in the cycle in which it comes.
static Queue add_call_queue(Joiner *joiner, const char *name, Net comes, Net goes, Net word) {
  Generator *generator = &joiner->generator;
  Builder *builder = &generator->builder;
  QueueShape shape = {.name = name,
                      .width = word ? node_width(builder->graph, word) : 0,
                      .depth = joiner->layout->window};
  shape.storage = queue_choose_storage(generator->target, shape.width, shape.depth, false);
  Queue queue = add_queue(generator, shape);
  if (!word) { // then a word that passes changes nothing
    drive(generator, queue.put, comes);
    drive(generator, queue.take, goes);
    return queue;
  }
  drive(generator, queue.put,
        build_and(builder, comes, build_or(builder, queue.has_word, build_not(builder, goes))));
  drive(generator, queue.take, build_and(builder, goes, queue.has_word));
  drive(generator, queue.tail, word);
  queue.head = build_select(builder, queue.has_word, queue.head, word);
  return queue;
}

// Returns whether the task accepts the call that is offered.
static Net start_overlapping(Joiner *joiner, uint32_t index, Net is_offered, Net ready) {
  Generator *generator = &joiner->generator;
  Builder *builder = &generator->builder;
  Arena *names = generator->netlist->arena;
  const char *name = joiner->system->tasks.items[index].name;
  Queue owed =
      add_call_queue(joiner, text_format(names, "%s_owed", name), generator->ready, ready, NO_NODE);
  drive(generator, joiner->pins[index].start, build_or(builder, owed.has_word, is_offered));
  ScalarVector scalars = scalars_of(joiner, index);
  FOR_EACH (scalar, scalars) {
    const char *label =
        text_format(names, "%s_queued", netlist_signal(generator->netlist, scalar->inner)->name);
    drive(generator, scalar->inner,
          add_call_queue(joiner, label, generator->ready, ready, scalar->outer).head);
  }
  return build_and(builder, ready, build_not(builder, owed.has_word));
}

// Returns whether the task has done its part of the oldest call.
static Net end_overlapping(Joiner *joiner, uint32_t index, Net done) {
  Generator *generator = &joiner->generator;
  const char *name =
      text_format(generator->netlist->arena, "%s_ahead", joiner->system->tasks.items[index].name);
  Queue ahead = add_call_queue(joiner, name, done, generator->done, joiner->pins[index].result);
  if (ahead.head)
    drive(generator, generator->result, ahead.head);
  return build_or(&generator->builder, ahead.has_word, done);
}

static void connect_overlapping_calls(Joiner *joiner) {
  Generator *generator = &joiner->generator;
  Builder *builder = &generator->builder;
  Queue under_way = add_call_queue(joiner, "calls", generator->ready, generator->done, NO_NODE);
  Net is_offered = build_and(builder, generator->start, under_way.has_room);
  NodeVector acceptances = {0}, endings = {0};
  for (uint32_t index = 0; index < joiner->system->tasks.count; index++) {
    Answer answer = answer_of(joiner, index);
    PUSH(generator->arena, &acceptances,
         start_overlapping(joiner, index, is_offered, answer.ready));
    PUSH(generator->arena, &endings, end_overlapping(joiner, index, answer.done));
  }
  builder->location = NOWHERE;
  drive(generator, generator->ready, any_of(generator, acceptances));
  drive(generator, generator->done, build_tree(builder, OP_AND, endings.items, endings.count));
  drive(generator, generator->idle,
        build_not(builder, build_or(builder, generator->start, under_way.has_word)));
}

void connect_task_calls(Joiner *joiner) {
  Generator *generator = &joiner->generator;
  (joiner->layout->window > 1 ? connect_overlapping_calls : connect_serial_calls)(joiner);
  NodeVector errors = {0};
  for (uint32_t index = 0; index < joiner->system->tasks.count; index++)
    if (joiner->pins[index].error)
      PUSH(generator->arena, &errors, joiner->pins[index].error);
  if (generator->error)
    drive(generator, generator->error, any_of(generator, errors));
}
