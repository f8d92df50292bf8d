// What steps.c and step_actors.c share: where tokens lie, and the steps that fire single actors.
#pragma once

#include "dynamic/steps.h"
#include "support/map.h"

typedef struct {
  Arena *arena;
  Glue *glue;
  CSession *session;
  const Firings *firings;
  const Cast *cast;
  const ActorCost *costs;
  StepProgram program;
  Procedure *procedure;     // that is being written
  uint32_t variables;       // in all procedures
  Map scratch;              // from a parameter of an actor to a variable of the procedure, plus one
  const char **delay_lines; // by arc: the stem of its variables, once they are declared
} StepWriter;

// One copy of a body's buffers.
typedef struct {
  BodyId body;
  Variable **buffers;
} Frame;

// Firing `first`, or `first + counter`, of a member.
typedef struct {
  const Frame *frame;
  uint64_t first;
  const char *counter;
} Firing;

// Where the arcs of an actor lead: around it, or into the bodies of its construct.
typedef struct {
  Firing outer;
  const Frame *inner; // by side
  uint32_t processor;
  Steps *steps; // to add to
  Location location;
} Site;

typedef struct {
  Variable *variable;
  const char *offset; // in words
} Place;

Variable *new_variable(StepWriter *writer, const char *stem, TokenType type, uint64_t words);
// A variable that is declared outside all functions.
Variable *new_static(StepWriter *writer, const char *stem, TokenType type, uint64_t words);
Frame new_frame(StepWriter *writer, BodyId body);

static inline Place whole_of(Variable *variable) { return (Place){variable, "0"}; }
// The first word, as C.
const char *place_word(const StepWriter *writer, Place place, uint32_t processor);
// Of the tokens that the arc's target takes.
Place input_place(const StepWriter *writer, const Site *site, ArcId arc);
// The input of a built-in actor on that side.
ArcId data_input(const StepWriter *writer, ActorId actor, uint32_t side);

void copy_words(StepWriter *writer, const Site *site, Place to, Place from, uint64_t words);
// To all the actor's arcs on that side, or for a self, to all at that exit.
void give_tokens(StepWriter *writer, const Site *site, ActorId actor, uint32_t outlet, Place from);
// From its input on one side to its outputs on another.
void pass_tokens(StepWriter *writer, const Site *site, ActorId actor, uint32_t from, uint32_t to);

// An actor that is no part of a border.
void fire_actor(StepWriter *writer, const Site *site, ActorId id);
// An actor of the border of a for. The arguments are C expressions.
void fire_sampler(StepWriter *writer, const Site *site, ActorId id, const char *control,
                  const char *index);
// What a down-sampling actor does before the first iteration, and after the last.
void clear_results(StepWriter *writer, const Site *site, ActorId id);
void share_results(StepWriter *writer, const Site *site, ActorId id);
void move_delayed_tokens(StepWriter *writer, const Site *site, const Performer *member);
