#include "report/picture_flow.h"

#include "ir/listing_slice.h"
#include "report/picture_kinds.h"

#include <string.h>

typedef struct {
  FlowView view;
  Map operators, values; // the nodes of statements; in a plain graph, a value's is its operator's
  Map imports;           // the nodes that name values from elsewhere
  Map is_used;
  Map last_writes; // of objects
} Sketch;

static uint32_t add_node(const Sketch *sketch, const char *label, PictureShape shape,
                         Location location) {
  return picture_add_node(
      sketch->view.picture,
      (PictureNode){label, shape, .group = sketch->view.group, .location = location});
}

static uint32_t add_name(const Sketch *sketch, const char *name, Location location) {
  return add_node(sketch, name, sketch->view.is_extended ? SHAPE_VALUE : SHAPE_TEXT, location);
}

static void add_operator(Sketch *sketch, StatementId id) {
  Picture *picture = sketch->view.picture;
  const Statement *statement = listing_statement(sketch->view.listing, id);
  bool is_output = statement->kind == STATEMENT_OUTPUT;
  uint32_t node = is_output
                      ? add_name(sketch, statement->symbol, statement->location)
                      : add_node(sketch, statement->symbol, SHAPE_OPERATOR, statement->location);
  *map_slot(picture->arena, &sketch->operators, id) = node;
  if (is_output || statement->is_void)
    return;
  uint32_t value = node;
  if (sketch->view.is_extended) {
    value = add_name(sketch, statement->is_test ? "if" : statement->name, statement->location);
    picture_add_edge(picture, (PictureEdge){node, .to = value});
  }
  *map_slot(picture->arena, &sketch->values, id) = value;
}

// Each use of a constant has a node of its own, which keeps long edges out of the picture.
static uint32_t import(Sketch *sketch, StatementId id) {
  const Statement *value = listing_statement(sketch->view.listing, id);
  uint32_t *node = map_slot(sketch->view.picture->arena, &sketch->imports, id);
  if (!*node || value->kind == STATEMENT_LITERAL)
    *node = add_name(sketch, value->name, value->location);
  return *node;
}

static bool order_matters(const Statement *statement) {
  static const char *const symbols[] = {"-", "/", "%", "<<", ">>", "<", "<=", ">", ">=", "{ }"};
  for (size_t index = 0; index < COUNT_OF(symbols); index++)
    if (strcmp(statement->symbol, symbols[index]) == 0)
      return strcmp(statement->pattern, "-@") != 0;
  return false;
}

// Any operands after those only order it.
static uint32_t count_spelled_operands(const Statement *statement) {
  uint32_t count = 0;
  for (const char *at = statement->pattern; *at; at++)
    count += *at == '@';
  return count;
}

static Side operand_side(const Statement *user, uint32_t index, uint32_t spelled) {
  if (strcmp(user->symbol, "?:") == 0)
    return index == 1 ? SIDE_LEFT : index == 2 ? SIDE_RIGHT : SIDE_ANY;
  if (user->kind == STATEMENT_STORE && spelled > 2)
    return index + 1 < spelled ? SIDE_LEFT : SIDE_RIGHT;
  return !order_matters(user) || index >= spelled ? SIDE_ANY : index ? SIDE_RIGHT : SIDE_LEFT;
}

static void connect_operands(Sketch *sketch, StatementId id) {
  const Listing *listing = sketch->view.listing;
  const Statement *user = listing_statement(listing, id);
  uint32_t to = map_get(&sketch->operators, id), spelled = count_spelled_operands(user);
  bool takes_objects =
      user->kind == STATEMENT_COPY || user->kind == STATEMENT_PHI || user->kind == STATEMENT_CALL;
  for (uint32_t index = 0; index < user->operands.count; index++) {
    StatementId operand = user->operands.items[index];
    const Statement *value = listing_statement(listing, operand);
    if (value->kind == STATEMENT_OBJECT && (!takes_objects || value->symbol == user->symbol))
      continue;
    PictureEdge edge = {map_get(&sketch->values, operand), to,
                        .style = index < spelled ? EDGE_PLAIN : EDGE_CONTROL,
                        .side = operand_side(user, index, spelled)};
    if (!edge.from || (sketch->view.is_one_block && user->kind == STATEMENT_PHI)) {
      edge.from = import(sketch, operand);
    } else {
      edge.label = sketch->view.is_extended || index >= spelled || value->kind == STATEMENT_WIRING
                       ? NULL
                       : value->name;
      edge.style = edge.from >= to ? EDGE_BACK : edge.style;
      *map_slot(listing->arena, &sketch->is_used, operand) = true;
    }
    picture_add_edge(sketch->view.picture, edge);
  }
}

// A load follows the last store before it that names its array.
static void connect_memory(Sketch *sketch, StatementId id) {
  const Statement *access = listing_statement(sketch->view.listing, id);
  uint32_t *last = map_slot(sketch->view.picture->arena, &sketch->last_writes, access->object);
  uint32_t node = map_get(&sketch->operators, id);
  if (*last && (access->kind == STATEMENT_LOAD || access->kind == STATEMENT_CALL))
    picture_add_edge(sketch->view.picture, (PictureEdge){*last, node, .style = EDGE_CONTROL});
  if (statement_writes(access))
    *last = node;
}

// A value that no edge names gets its name below it.
static void name_result(Sketch *sketch, StatementId id) {
  const Statement *statement = listing_statement(sketch->view.listing, id);
  uint32_t from = map_get(&sketch->values, id);
  if (!from || map_get(&sketch->is_used, id) || sketch->view.is_extended ||
      (statement->is_test && sketch->view.is_one_block))
    return;
  uint32_t to = add_name(sketch, statement->is_test ? "if" : statement->name, statement->location);
  picture_add_edge(
      sketch->view.picture,
      (PictureEdge){from, to, .style = statement->is_test ? EDGE_CONTROL : EDGE_PLAIN});
}

void draw_flow(FlowView view, IndexVector statements) {
  Sketch sketch = {.view = view};
  IndexVector drawn = {0};
  FOR_EACH (id, statements)
    if (view.is_kept[*id] &&
        (view.is_one_block || listing_statement(view.listing, *id)->operands.count ||
         !listing_statement(view.listing, *id)->is_void))
      PUSH(view.picture->arena, &drawn, *id);
  FOR_EACH (id, drawn)
    add_operator(&sketch, *id);
  FOR_EACH (id, drawn) {
    connect_operands(&sketch, *id);
    connect_memory(&sketch, *id);
  }
  FOR_EACH (id, drawn)
    name_result(&sketch, *id);
}

static Picture draw_all_blocks(const Subject *subject, bool is_extended) {
  Picture picture = {.arena = subject->arena};
  IndexVector statements = {0};
  FOR_EACH (block, subject->listing->blocks)
    FOR_EACH (id, block->statements)
      PUSH(subject->arena, &statements, *id);
  draw_flow((FlowView){&picture, subject->listing, listing_slice(subject->listing, subject->slice),
                       .is_extended = is_extended},
            statements);
  return picture;
}

Picture draw_dfg(const Subject *subject) { return draw_all_blocks(subject, false); }

Picture draw_extended_dfg(const Subject *subject) { return draw_all_blocks(subject, true); }
