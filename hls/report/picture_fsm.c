// The controller as a state diagram: a state for each step of each block, with what it starts.
#include "ir/dominators.h"
#include "report/graph_listing.h"
#include "report/picture.h"
#include "rtl/generate.h"
#include "support/text.h"

enum { MOST_LINES = 8, IDLE = 1 };

typedef struct {
  Picture picture;
  const Graph *graph;
  const Schedule *schedule;
  GraphListing code;
  uint32_t *first_states; // of each block
} Machine;

typedef struct {
  StringVector lines;
  uint32_t count;
  Location location;
} Work;

const char *block_title(Arena *arena, const Graph *graph, BlockId block, uint32_t interval) {
  const char *label = block_label(arena, graph, block);
  return interval ? text_format(arena, "%s: pipelined, interval %u", label, interval) : label;
}

static void note_work(Machine *machine, Work *steps, NodeId node) {
  const Listing *listing = &machine->code.listing;
  StatementId id = machine->code.statements[node];
  if (node_kind(machine->graph, node) == KIND_WIRING ||
      listing_statement(listing, id)->kind == STATEMENT_WIRING)
    return;
  Work *work = &steps[machine->schedule->nodes[node].start];
  if (!work->location.line)
    work->location = graph_node(machine->graph, node)->location;
  if (++work->count <= MOST_LINES)
    PUSH(listing->arena, &work->lines, listing_line(listing, id));
}

static void add_states(Machine *machine, BlockId id) {
  Arena *arena = machine->picture.arena;
  const BlockSchedule *schedule = &machine->schedule->blocks[id];
  const Block *block = graph_block(machine->graph, id);
  const char *label = block_label(arena, machine->graph, id);
  Work *steps = NEW_ARRAY(arena, Work, schedule->length);
  FOR_EACH (node, block->nodes)
    note_work(machine, steps, *node);
  const char *title = block_title(arena, machine->graph, id, schedule->interval);
  uint32_t group = schedule->interval ? picture_add_group(&machine->picture, title) : 0;
  machine->first_states[id] = machine->picture.nodes.count + 1;
  for (uint32_t step = 0; step < schedule->length; step++) {
    Work *work = &steps[step];
    if (work->count > MOST_LINES)
      LAST(work->lines) = text_format(arena, "and %u more", work->count - MOST_LINES + 1);
    picture_add_node(
        &machine->picture,
        (PictureNode){text_format(arena, "%s_s%u", label, step), SHAPE_STATE,
                      work->count ? text_join(arena, work->lines, "\n") : NULL, group,
                      .location = work->location.line ? work->location : block->location});
  }
}

// NULL for an exit that is always taken.
static const char *condition_text(const Machine *machine, NodeId exit) {
  NodeId predicate = node_operand(machine->graph, exit, PREDICATE);
  return node_is_constant(machine->graph, predicate)
             ? NULL
             : listing_condition(&machine->code.listing, machine->code.statements[predicate]);
}

static void add_exit(Machine *machine, BlockId block, NodeId exit) {
  Arena *arena = machine->picture.arena;
  const Node *node = graph_node(machine->graph, exit);
  uint32_t first = machine->first_states[block],
           interval = machine->schedule->blocks[block].interval;
  PictureEdge edge = {first + machine->schedule->nodes[exit].start,
                      node->opcode == OP_JUMP ? machine->first_states[node->attribute] : IDLE,
                      .label = condition_text(machine, exit)};
  if (node->opcode == OP_RETURN) {
    const char *action = listing_line(&machine->code.listing, machine->code.statements[exit]);
    edge.label = edge.label ? text_format(arena, "%s\n/ %s", edge.label, action)
                            : text_format(arena, "/ %s", action);
  } else if (interval && node->attribute == block) {
    edge.from = first + interval - 1;
    edge.label = text_format(arena, "next iteration%s%s", edge.label ? "\nwhile " : "",
                             edge.label ? edge.label : "");
  }
  edge.style = edge.to <= edge.from ? EDGE_BACK : EDGE_PLAIN;
  picture_add_edge(&machine->picture, edge);
}

static void add_transitions(Machine *machine, BlockId block) {
  const BlockSchedule *schedule = &machine->schedule->blocks[block];
  uint32_t first = machine->first_states[block];
  bool *may_leave = NEW_ARRAY(machine->picture.arena, bool, schedule->length);
  FOR_EACH (exit, graph_block(machine->graph, block)->exits) {
    may_leave[machine->schedule->nodes[*exit].start] = !schedule->interval;
    add_exit(machine, block, *exit);
  }
  for (uint32_t step = 0; step + 1 < schedule->length; step++)
    picture_add_edge(&machine->picture, (PictureEdge){first + step, first + step + 1,
                                                      .label = may_leave[step] ? "else" : NULL});
  if (block == ENTRY_BLOCK && schedule->interval)
    picture_add_edge(&machine->picture,
                     (PictureEdge){first + schedule->interval - 1, first, "next call\nif ap_start",
                                   .style = EDGE_BACK});
}

Picture fsm_picture(Arena *arena, const Design *design) {
  const Graph *graph = design->graph;
  Machine machine = {{.arena = arena},
                     graph,
                     design->schedule,
                     list_graph(arena, graph),
                     NEW_ARRAY(arena, uint32_t, graph->blocks.count)};
  picture_add_node(&machine.picture,
                   (PictureNode){"waiting", SHAPE_STATE, .location = graph->interface->location});
  picture_add_edge(&machine.picture,
                   (PictureEdge){IDLE, IDLE + 1, .label = "ap_start\n(in the same cycle)"});
  BlockVector order = graph_reverse_postorder(arena, graph);
  FOR_EACH (block, order)
    add_states(&machine, *block);
  FOR_EACH (block, order)
    add_transitions(&machine, *block);
  return machine.picture;
}
