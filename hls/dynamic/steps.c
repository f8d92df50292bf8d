// Unfolds timetables into steps on the user's processors. Tokens are sent as soon as they are made
// and received just before they are needed. A construct's lead fires its border, and sends the
// control token to every other processor that has steps within.
#include "dynamic/step_writer.h"

#include "dynamic/deliveries.h"
#include "support/number.h"
#include "support/text.h"

#include <inttypes.h>

enum { MOST_VARIABLES = 20000 };

// The call of a recursion that is being written.
typedef struct {
  ConstructId recursion;
  uint32_t levels; // that are spread above it
  // Where it is a procedure: that, and by entry or exit the variable that carries the tokens.
  uint32_t procedure;
  Variable **carriers;
} Call;

static void write_body(StepWriter *writer, Steps *steps, const Frame *frame,
                       const Timetable *timetable, const uint32_t *processors, const Call *call);

static const Construct *construct_at(const StepWriter *writer, ConstructId id) {
  return &writer->firings->structure->constructs.items[id];
}

static ProcessorSet processors_of(Steps steps) {
  ProcessorSet processors = 0;
  FOR_EACH (step, steps)
    processors |= step->processors;
  return processors;
}

static void add_body(StepWriter *writer, Step *step, Steps body) {
  step->processors |= processors_of(body);
  PUSH(writer->arena, &step->bodies, body);
}

static void append(StepWriter *writer, Steps *steps, Steps more) {
  FOR_EACH (step, more)
    PUSH(writer->arena, steps, *step);
}

// Adds the sending to the steps, and returns the receiving.
static Step send(StepWriter *writer, Steps *steps, Place place, Transfer transfer) {
  transfer.type = place.variable->type;
  transfer.name = glue_name(writer->glue, transfer.name);
  Step step = {STEP_SEND, processor_bit(transfer.sender),
               place_word(writer, place, transfer.sender), .location = transfer.location,
               .index = writer->program.transfers.count};
  PUSH(writer->arena, &writer->program.transfers, transfer);
  PUSH(writer->arena, steps, step);
  step.kind = STEP_RECEIVE;
  step.processors = processor_bit(transfer.receiver);
  step.code = place_word(writer, place, transfer.receiver);
  return step;
}

static Step send_tokens(StepWriter *writer, Steps *steps, const Frame *frame, Need need,
                        uint32_t sender, uint32_t receiver) {
  const Arc *arc =
      cast_arc(writer->cast, writer->firings->runs[frame->body].buffers.items[need.buffer].arc);
  Place place = {frame->buffers[need.buffer],
                 text_format(writer->arena, "%" PRIu64, need.first * arc->type.words)};
  return send(writer, steps, place,
              (Transfer){sender, receiver, .words = need.count * arc->type.words,
                         .name = cast_actor(writer->cast, arc->source.actor)->name,
                         .location = arc->location});
}

static Step begin_construct(StepKind kind, const Construct *construct, const Site *site) {
  return (Step){kind, processor_bit(site->processor), .label = construct->name,
                .location = construct->location, .construct = construct};
}

// Once the step has its bodies, and so its processors. It goes into a variable that they all have.
static void share_control(StepWriter *writer, const Site *site, Step *step, Variable *control) {
  copy_words(writer, site, whole_of(control), input_place(writer, site, step->construct->control),
             1);
  step->code = place_word(writer, whole_of(control), site->processor);
  for (ProcessorSet rest = step->processors & ~processor_bit(site->processor); rest;
       rest &= rest - 1)
    PUSH(writer->arena, site->steps,
         send(writer, site->steps, whole_of(control),
              (Transfer){site->processor, trailing_zeros(rest), .words = 1, .name = "control",
                         .location = step->location}));
}

static Variable *new_control(StepWriter *writer, const Construct *construct) {
  return new_variable(writer, "control", cast_arc(writer->cast, construct->control)->type, 1);
}

static void pass_all(StepWriter *writer, const Site *site, const Construct *construct, Role role,
                     uint32_t from, uint32_t to) {
  FOR_EACH (actor, construct->border)
    if (role_of(writer->cast, *actor) == role)
      pass_tokens(writer, site, *actor, from, to);
}

static Frame *new_frames(StepWriter *writer, const Construct *construct) {
  Frame *frames = NEW_ARRAY(writer->arena, Frame, construct->bodies.count);
  for (uint32_t index = 0; index < construct->bodies.count; index++)
    frames[index] = new_frame(writer, construct->bodies.items[index]);
  return frames;
}

static Site within(const Site *site, const Frame *frames, Steps *steps) {
  return (Site){site->outer, frames, site->processor, steps, site->location};
}

static void write_case(StepWriter *writer, const Site *site, const Construct *construct,
                       const Share *share, const uint32_t *processors, const Call *call) {
  Step step = begin_construct(STEP_CASE, construct, site);
  Frame *frames = new_frames(writer, construct);
  for (uint32_t branch = 0; branch < construct->bodies.count; branch++) {
    Steps body = {0};
    Site inner = within(site, frames, &body);
    pass_all(writer, &inner, construct, ROLE_CASE, OUTSIDE, branch);
    write_body(writer, &body, &frames[branch], share->bodies[branch], processors, call);
    pass_all(writer, &inner, construct, ROLE_END_CASE, branch, OUTSIDE);
    add_body(writer, &step, body);
  }
  share_control(writer, site, &step, new_control(writer, construct));
  PUSH(writer->arena, site->steps, step);
}

static void write_do_while(StepWriter *writer, const Site *site, const Construct *construct,
                           const Share *share, const uint32_t *processors) {
  Step step = begin_construct(STEP_DO_WHILE, construct, site);
  Frame *frames = new_frames(writer, construct);
  Steps forth = {0}, back = {0};
  Site around = within(site, frames, site->steps), going = within(site, frames, &forth),
       returning = within(site, frames, &back);
  pass_all(writer, &around, construct, ROLE_END_CASE, OUTSIDE, 0);
  write_body(writer, &forth, &frames[0], share->bodies[0], processors, NULL);
  pass_all(writer, &returning, construct, ROLE_CASE, 0, 1);
  write_body(writer, &back, &frames[1], share->bodies[1], processors, NULL);
  pass_all(writer, &returning, construct, ROLE_END_CASE, 1, 0);
  step.processors |= processors_of(forth) | processors_of(back);
  share_control(writer, &going, &step, new_control(writer, construct));
  add_body(writer, &step, forth);
  add_body(writer, &step, back);
  PUSH(writer->arena, site->steps, step);
  pass_all(writer, &around, construct, ROLE_CASE, 0, OUTSIDE);
}

// A round of a for. The lead deals to all groups before it turns to its own iteration.
typedef struct {
  Steps dealing, working, collecting;
} Round;

static void add_turn(StepWriter *writer, Steps *steps, const Step *loop, uint32_t group,
                     Steps body) {
  if (!group) {
    append(writer, steps, body);
    return;
  }
  Step turn = *loop;
  turn.kind = STEP_TURN;
  turn.index = group;
  turn.processors = 0;
  add_body(writer, &turn, body);
  PUSH(writer->arena, steps, turn);
}

static void fire_samplers(StepWriter *writer, const Site *site, const Step *loop, uint32_t group,
                          bool (*is_wanted)(Role)) {
  const char *index = text_format(writer->arena, "%s + %u", loop->counter, group);
  FOR_EACH (actor, loop->construct->border)
    if (is_wanted(role_of(writer->cast, *actor)))
      fire_sampler(writer, site, *actor, loop->code, index);
}

static Round write_iteration(StepWriter *writer, const Site *site, const Step *loop, uint32_t group,
                             const Timetable *timetable, const uint32_t *processors) {
  Round own = {0};
  const Frame *frame = new_frames(writer, loop->construct);
  const Performer *members = writer->firings->runs[frame->body].members.items;
  Site dealing = within(site, frame, &own.dealing),
       collecting = within(site, frame, &own.collecting);
  fire_samplers(writer, &dealing, loop, group, role_opens_for);
  FOR_EACH (write, members[START_MEMBER].writes)
    if (group)
      PUSH(writer->arena, &own.working,
           send_tokens(writer, &own.dealing, frame, (Need){0, write->buffer, 0, write->rate},
                       site->processor, processors[0]));
  write_body(writer, &own.working, frame, timetable, processors, NULL);
  FOR_EACH (read, members[END_MEMBER].reads)
    if (group)
      PUSH(writer->arena, &own.collecting,
           send_tokens(writer, &own.working, frame, (Need){0, read->buffer, 0, read->rate},
                       processors[0], site->processor));
  fire_samplers(writer, &collecting, loop, group, role_closes_for);
  return own;
}

static void write_for(StepWriter *writer, const Site *site, const Construct *construct,
                      const Share *share, const uint32_t *processors) {
  Step step = begin_construct(STEP_FOR, construct, site);
  Variable *control = new_control(writer, construct);
  step.code = place_word(writer, whole_of(control), site->processor);
  step.counter = glue_name(writer->glue, "done");
  step.count = share->groups;
  step.cycles = share->processors == 1 && share->bodies[0]->interval ? share->round_cycles : 0;
  Round round = {0};
  for (uint32_t group = 0; group < share->groups; group++) {
    Round own = write_iteration(writer, site, &step, group, share->bodies[0],
                                &processors[(size_t)group * share->group_size]);
    add_turn(writer, &round.dealing, &step, group, own.dealing);
    add_turn(writer, &round.working, &step, group, own.working);
    add_turn(writer, &round.collecting, &step, group, own.collecting);
  }
  append(writer, &round.dealing, round.working);
  append(writer, &round.dealing, round.collecting);
  add_body(writer, &step, round.dealing);
  share_control(writer, site, &step, control);
  FOR_EACH (actor, construct->border)
    if (role_closes_for(role_of(writer->cast, *actor)))
      clear_results(writer, site, *actor);
  PUSH(writer->arena, site->steps, step);
  FOR_EACH (actor, construct->border)
    if (role_closes_for(role_of(writer->cast, *actor)))
      share_results(writer, site, *actor);
}

// A recursion is called through its entries and exits from outside, and through a self from within.
static void bring_arguments(StepWriter *writer, const Site *site, const Call *call, ActorId self) {
  FOR_EACH (port, construct_at(writer, call->recursion)->border) {
    if (role_of(writer->cast, *port) != ROLE_ENTRY)
      continue;
    ArcId arc = data_input(writer, *port, OUTSIDE);
    if (self != NO_ACTOR)
      FOR_EACH (input, cast_actor(writer->cast, self)->inputs)
        if (self_port(writer->cast, cast_arc(writer->cast, *input)->target) == *port)
          arc = *input;
    Variable *carrier = call->carriers[*port];
    copy_words(writer, site, whole_of(carrier), input_place(writer, site, arc), carrier->words);
  }
}

static void take_results(StepWriter *writer, const Site *site, const Call *call, ActorId self) {
  FOR_EACH (port, construct_at(writer, call->recursion)->border)
    if (role_of(writer->cast, *port) == ROLE_EXIT)
      give_tokens(writer, site, self == NO_ACTOR ? *port : self, self == NO_ACTOR ? OUTSIDE : *port,
                  whole_of(call->carriers[*port]));
}

static ArcId port_arc(const StepWriter *writer, ActorId port) {
  return cast_actor(writer->cast, port)->inputs.items[0];
}

// The carriers of a procedure are static, and are copied at once, so they need no stack.
static void add_carriers(StepWriter *writer, Call *call) {
  call->carriers = NEW_ARRAY(writer->arena, Variable *, writer->cast->parts.count);
  FOR_EACH (port, construct_at(writer, call->recursion)->border) {
    const Arc *arc = cast_arc(writer->cast, port_arc(writer, *port));
    call->carriers[*port] = (call->procedure ? new_static : new_variable)(
        writer, cast_actor(writer->cast, *port)->name, arc->type, end_words(arc, arc->target));
  }
}

static void write_call_body(StepWriter *writer, const Site *site, const Call *call,
                            const Share *share, const uint32_t *processors) {
  const Construct *construct = construct_at(writer, call->recursion);
  Site inner = within(site, new_frames(writer, construct), site->steps);
  FOR_EACH (port, construct->border)
    if (role_of(writer->cast, *port) == ROLE_ENTRY)
      give_tokens(writer, &inner, *port, 0, whole_of(call->carriers[*port]));
  write_body(writer, site->steps, inner.inner, share->bodies[0], processors, call);
  FOR_EACH (port, construct->border)
    if (role_of(writer->cast, *port) == ROLE_EXIT)
      copy_words(writer, &inner, whole_of(call->carriers[*port]),
                 input_place(writer, &inner, port_arc(writer, *port)),
                 call->carriers[*port]->words);
}

static void write_procedure(StepWriter *writer, const Site *site, const Call *call,
                            const Share *share, const uint32_t *processors) {
  Procedure *outer = writer->procedure, *procedure = NEW(writer->arena, Procedure);
  Map scratch = writer->scratch;
  *procedure = (Procedure){.first_queue = writer->program.transfers.count,
                           .recursion = construct_at(writer, call->recursion),
                           .levels_above = call->levels};
  for (uint32_t index = 0; index < share->processors; index++)
    procedure->processors |= processor_bit(processors[index]);
  PUSH(writer->arena, &writer->program.procedures, procedure);
  writer->procedure = procedure;
  writer->scratch = (Map){0};
  Site inner = within(site, NULL, &procedure->steps);
  write_call_body(writer, &inner, call, share, processors);
  procedure->end_queue = writer->program.transfers.count;
  writer->procedure = outer;
  writer->scratch = scratch;
}

// `caller` is NULL for the outermost call.
static void write_call(StepWriter *writer, const Site *site, const Performer *member,
                       const Share *share, const uint32_t *processors, const Call *caller) {
  ActorId self = caller ? member->index : NO_ACTOR;
  Call call = caller ? *caller : (Call){.recursion = member->index};
  Step step = begin_construct(caller ? STEP_DEEPER : STEP_DEPTH,
                              construct_at(writer, call.recursion), site);
  step.label = member->name;
  if (!call.procedure) {
    step.index = call.levels += caller != NULL;
    call.procedure = share->is_spread ? 0 : writer->program.procedures.count;
    add_carriers(writer, &call);
    if (call.procedure)
      write_procedure(writer, site, &call, share, processors);
  }
  bring_arguments(writer, site, &call, self);
  Steps body = {0};
  Site inner = within(site, NULL, &body);
  if (call.procedure)
    PUSH(writer->arena, &body,
         (Step){STEP_CALL, writer->program.procedures.items[call.procedure]->processors,
                .location = member->location, .index = call.procedure});
  else
    write_call_body(writer, &inner, &call, share, processors);
  add_body(writer, &step, body);
  PUSH(writer->arena, site->steps, step);
  take_results(writer, site, &call, self);
}

static void write_construct(StepWriter *writer, const Site *site, const Performer *member,
                            const Share *share, const uint32_t *processors, const Call *call) {
  const Construct *construct = construct_at(writer, member->index);
  Allotment *allotment = &writer->program.allotments[member->index];
  for (uint32_t index = 0; !allotment->share && index < share->processors; index++)
    allotment->processors |= processor_bit(processors[index]);
  if (!allotment->share)
    allotment->share = share;
  if (construct->kind == CONSTRUCT_CASE)
    write_case(writer, site, construct, share, processors, call);
  else if (construct->kind == CONSTRUCT_FOR)
    write_for(writer, site, construct, share, processors);
  else if (construct->kind == CONSTRUCT_DO_WHILE)
    write_do_while(writer, site, construct, share, processors);
  else
    write_call(writer, site, member, share, processors, NULL);
}

static void write_job(StepWriter *writer, Steps *steps, const Frame *frame, const Job *job,
                      const uint32_t *outer_processors, const Call *call) {
  const Performer *member = &writer->firings->runs[frame->body].members.items[job->batch.member];
  uint32_t *processors = NEW_ARRAY(writer->arena, uint32_t, job->share->processors);
  for (uint32_t index = 0; index < job->share->processors; index++)
    processors[index] = outer_processors[job->processors[index]];
  if (writer->variables > MOST_VARIABLES)
    fail_at(member->location, "the schedule needs more than %d buffers\ngive fewer --processors",
            MOST_VARIABLES);
  Step repeat = {STEP_REPEAT, .location = member->location, .cycles = job->share->interval,
                 .count = job->batch.count,
                 .counter = job->batch.count > 1 ? glue_name(writer->glue, "firing") : NULL};
  Steps body = {0};
  Site site = {{frame, job->batch.first, repeat.counter},
               NULL,
               processors[0],
               repeat.counter ? &body : steps,
               member->location};
  if (member->kind == MEMBER_ACTOR)
    fire_actor(writer, &site, member->index);
  else if (member->kind == MEMBER_SELF)
    write_call(writer, &site, member, job->share, processors, call);
  else if (member->kind == MEMBER_CONSTRUCT)
    write_construct(writer, &site, member, job->share, processors, call);
  else if (member->kind >= MEMBER_RESTORE)
    move_delayed_tokens(writer, &site, member);
  if (repeat.counter) {
    add_body(writer, &repeat, body);
    PUSH(writer->arena, steps, repeat);
  }
}

static void write_body(StepWriter *writer, Steps *steps, const Frame *frame,
                       const Timetable *timetable, const uint32_t *processors, const Call *call) {
  Deliveries *deliveries =
      plan_deliveries(writer->arena, writer->firings, timetable, writer->procedure->recursion);
  Steps *receivings = NEW_ARRAY(writer->arena, Steps, timetable->order.count);
  for (uint32_t place = 0; place < timetable->order.count; place++) {
    uint32_t id = timetable->order.items[place];
    const Job *job = &timetable->jobs.items[id];
    append(writer, steps, receivings[place]);
    write_job(writer, steps, frame, job, processors, call);
    FOR_EACH (delivery, deliveries[id])
      PUSH(writer->arena, &receivings[delivery->taker],
           send_tokens(writer, steps, frame, delivery->need, processors[job->processors[0]],
                       processors[delivery->receiver]));
  }
}

StepProgram write_steps(Arena *arena, Glue *glue, CSession *session, const Firings *firings,
                        const ActorCost *costs, QuasiStatic schedule) {
  const Structure *structure = firings->structure;
  const Cast *cast = structure->cast;
  Procedure *iteration = NEW(arena, Procedure);
  StepWriter writer = {
      arena,
      glue,
      session,
      firings,
      cast,
      costs,
      .program = {structure, .stream_processors = NEW_ARRAY(arena, uint32_t, cast->parts.count),
                  .allotments = NEW_ARRAY(arena, Allotment, structure->constructs.count)},
      .procedure = iteration,
      .delay_lines = NEW_ARRAY(arena, const char *, cast->network->arcs.count)};
  PUSH(arena, &writer.program.procedures, iteration);
  Frame frame = new_frame(&writer, 0);
  write_body(&writer, &iteration->steps, &frame, schedule.top, schedule.processors, NULL);
  iteration->processors = processors_of(iteration->steps);
  iteration->end_queue = writer.program.transfers.count;
  return writer.program;
}
