#include "rtl/channel_model.h"

#include "ir/node_values.h"
#include "support/number.h"
#include "support/text.h"

#include <string.h>

// An adapter may read a word at any time from its request on, so it must not change meanwhile.
typedef struct {
  uint64_t index;
  const uint64_t *word;
  bool ends_request;
} Requested;

struct ChannelModel {
  Arena *arena;
  NetlistInterpreter *interpreter;
  const Argument *argument;
  NodeId pins[PORT_ROLE_COUNT];
  VECTOR(Requested) requested;
  uint32_t delivered, open_requests;
};

ChannelModel *channel_model_create(Arena *arena, NetlistInterpreter *interpreter,
                                   const Argument *argument, const NodeId *pins) {
  ChannelModel *model = NEW(arena, ChannelModel);
  *model = (ChannelModel){.arena = arena, .interpreter = interpreter, .argument = argument};
  memcpy(model->pins, pins, sizeof model->pins);
  return model;
}

static uint64_t *pin(const ChannelModel *model, PortRole role) {
  return netlist_interpreter_value(model->interpreter, model->pins[role]);
}

static bool is_high(const ChannelModel *model, PortRole role) {
  return model->pins[role] && *pin(model, role);
}

static uint64_t *word_at(const ChannelModel *model, const ArgumentValue *value, uint64_t index) {
  return value->words + (index * words_for_width(model->argument->type.width));
}

static size_t word_size(const ChannelModel *model) {
  return words_for_width(model->argument->type.width) * sizeof(uint64_t);
}

bool channel_model_is_busy(const ChannelModel *model) {
  return model->delivered < model->requested.count;
}

// NULL if there is none.
static const uint64_t *next_word(const ChannelModel *model, const ArgumentValue *value) {
  if (argument_is_on_master(model->argument))
    return channel_model_is_busy(model) ? model->requested.items[model->delivered].word : NULL;
  return value->moved < value->length ? word_at(model, value, value->moved) : NULL;
}

void channel_model_offer(ChannelModel *model, const ArgumentValue *value, uint32_t stall_percent,
                         uint64_t *seed) {
  const uint64_t *word = next_word(model, value);
  const struct {
    PortRole role;
    bool is_ready;
  } flags[] = {{PORT_HAS_WORD, word != NULL},
               {PORT_HAS_ROOM, true},
               {PORT_REQUEST_ROOM, model->open_requests < MOST_REQUESTS}};
  // What a probe sees decides the results.
  stall_percent = model->argument->is_probed ? 0 : stall_percent;
  for (size_t index = 0; index < COUNT_OF(flags); index++)
    if (model->pins[flags[index].role])
      *pin(model, flags[index].role) =
          flags[index].is_ready && random_next(seed) % 100 >= stall_percent;
  if (word && is_high(model, PORT_HAS_WORD))
    memcpy(pin(model, PORT_HEAD), word, word_size(model));
  else if (model->pins[PORT_HEAD])
    netlist_interpreter_scramble(model->interpreter, model->pins[PORT_HEAD]);
}

static const char *take_word(ChannelModel *model, ArgumentValue *value) {
  if (!is_high(model, PORT_HAS_WORD))
    return "is read while it has no word";
  if (!argument_is_on_master(model->argument)) {
    value->moved++;
    return NULL;
  }
  Requested requested = model->requested.items[model->delivered++];
  model->open_requests -= requested.ends_request;
  if (!channel_model_is_busy(model))
    model->delivered = model->requested.count = 0;
  return memcmp(requested.word, word_at(model, value, requested.index), word_size(model))
             ? "has a word written between its request and its reading"
             : NULL;
}

static const char *put_word(const ChannelModel *model, ArgumentValue *value) {
  uint64_t index = model->pins[PORT_TAIL_ADDRESS] ? *pin(model, PORT_TAIL_ADDRESS) : value->moved++;
  if (!is_high(model, PORT_HAS_ROOM))
    return "is written while it has no room";
  if (index >= value->length)
    return "is written past its end";
  memcpy(word_at(model, value, index), pin(model, PORT_TAIL), word_size(model));
  value->is_written = true;
  return NULL;
}

static const char *put_request(ChannelModel *model, const ArgumentValue *value) {
  uint64_t first = *pin(model, PORT_REQUEST_INDEX), end = first + *pin(model, PORT_REQUEST_COUNT);
  if (!is_high(model, PORT_REQUEST_ROOM))
    return "gets a request while it has no room";
  if (end == first || end > value->length)
    return "is asked for no word, or for one past its end";
  for (uint64_t index = first; index < end; index++)
    PUSH(model->arena, &model->requested,
         (Requested){index,
                     arena_copy(model->arena, word_at(model, value, index), 1, word_size(model)),
                     index + 1 == end});
  model->open_requests++;
  return NULL;
}

const char *channel_model_take(ChannelModel *model, ArgumentValue *value) {
  const char *fault = is_high(model, PORT_TAKE) ? take_word(model, value) : NULL;
  if (!fault && is_high(model, PORT_REQUEST_PUT))
    fault = put_request(model, value);
  if (!fault && is_high(model, PORT_PUT))
    fault = put_word(model, value);
  return fault ? text_format(model->arena, "%s %s", model->argument->name, fault) : NULL;
}
