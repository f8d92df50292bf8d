// The wires by which a simulation sees a deadlock. Nothing reads them, so synthesis drops them.
#include "rtl/task_joiner.h"
#include "support/text.h"

static Net add_wait(Joiner *joiner, uint32_t task, uint32_t link, const Wait *wait) {
  Generator *generator = &joiner->generator;
  const NodeId *copies = joiner->result.copies[task];
  const Node *access = graph_node(joiner->layout->bodies[task].graph, wait->operation);
  bool writes = access->opcode == OP_STORE;
  NodeVector steps = {0};
  FOR_EACH (step, wait->steps)
    PUSH(generator->arena, &steps, copies[*step]);
  generator->builder.location = access->location;
  Net wire =
      add_signal(generator, SIGNAL_WIRE, PART_CONTROLLER, 1,
                 text_format(generator->netlist->arena, "%s_waits_to_%s_%s",
                             joiner->system->tasks.items[task].name, writes ? "write" : "read",
                             joiner->system->links.items[link].name));
  drive(generator, wire,
        steps.count
            ? build_and(&generator->builder, copies[wait->condition], any_of(generator, steps))
            : copies[wait->condition]);
  PUSH(generator->netlist->arena, &joiner->result.waits,
       (TaskWait){task, link, writes, wire, access->location});
  return wire;
}

// A task lives if it has a call and waits for no link, or if the outside holds it up.
static void watch_task(Joiner *joiner, uint32_t index, NodeVector *signs_of_life) {
  Generator *generator = &joiner->generator;
  const TaskBody *body = &joiner->layout->bodies[index];
  NodeVector rests = {0};
  PUSH(generator->arena, &rests, joiner->pins[index].idle);
  FOR_EACH (wait, body->netlist->provenance.waits) {
    MemoryId memory = graph_node(body->graph, wait->operation)->attribute;
    Tie tie =
        joiner->system->tasks.items[index].ties.items[graph_memory(body->graph, memory)->argument];
    if (tie.kind == TIE_LINK)
      PUSH(generator->arena, &rests, add_wait(joiner, index, tie.index, wait));
    else if (!wait->steps.count)
      PUSH(generator->arena, signs_of_life, joiner->result.copies[index][wait->condition]);
  }
  PUSH(generator->arena, signs_of_life, build_not(&generator->builder, any_of(generator, rests)));
}

void watch_for_deadlock(Joiner *joiner) {
  Generator *generator = &joiner->generator;
  Builder *builder = &generator->builder;
  NodeVector signs_of_life = {0};
  PUSH(generator->arena, &signs_of_life, build_or(builder, generator->idle, generator->done));
  for (uint32_t task = 0; task < joiner->system->tasks.count; task++)
    watch_task(joiner, task, &signs_of_life);
  builder->location = NOWHERE;
  for (uint32_t link = 0; link < joiner->system->links.count; link++) {
    const Queue *queue = &joiner->result.links[link].queue;
    if (queue->put) // a pipeline that waits for its next word may still drain
      PUSH(generator->arena, &signs_of_life, build_or(builder, queue->put, queue->take));
  }
  if (generator->clock_enable)
    PUSH(generator->arena, &signs_of_life, build_not(builder, generator->clock_enable));
  Net all_wait = add_signal(generator, SIGNAL_WIRE, PART_CONTROLLER, 1, "all_tasks_wait");
  netlist_signal(generator->netlist, all_wait)->comment = "a deadlock, if it lasts";
  drive(generator, all_wait, build_not(builder, any_of(generator, signs_of_life)));
  generator->netlist->deadlock = all_wait;
}
