// The text form round-trips, and the parser and verifier say where a broken graph is wrong.
#include "ir/parser.h"
#include "ir/printer.h"
#include "ir/verifier.h"
#include "random_logic.h"
#include "support/text.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char everything[] =
    "verbatim\n"
    "function gr\\c3\\b6\\c3\\9fe signed width 32 size 4 at my\\20files/a.c:1:5\n"
    "argument $n.0 scalar width 8 size 1 read at a.c:1:12\n"
    "argument $a.1 array signed width 32 size 4 length 64 read written\n"
    "argument $out.2 pointer width 100 size 16 written\n"
    "routine &twice.0\n"
    "function twice width 8\n"
    "argument $a.0 scalar width 8 read\n"
    "%1:8 = input $a.0\n"
    "\n"
    "block ^0\n"
    "  %2:8 = add %1, %1\n"
    "  return 1:1, %2\n"
    "end\n"
    "memory @a.0 argument $a.1 width 32 length 64\n"
    "memory @table.1 static width 100 length 9 read_only\n"
    "  contents 0, 1, -2, 0xfffffffff00000000, 4, 5, 6, 7\n"
    "  contents 8\n"
    "memory @2 local width 1 length 1 scalar\n"
    "%1:8 = input $n.0\n"
    "\n"
    "block ^0\n"
    "  %total.2:32 = parameter -1:32\n"
    "  jump ^2, 1:1\n"
    "\n"
    "block ^loop.1 loop 3 trips 64 likely 2.5 levels 1 at a.c:2:3\n"
    "  %i.5.4:8 = parameter\n"
    "  %5:32 = load @a.0, 1:1, %i.5.4 at a.c:3:9\n"
    "  %a\\2bb.6:32 = add %5, %total.2\n"
    "  %named.7:0 = store @a.0, 1:1, %i.5.4, %a\\2bb.6\n"
    "  %8:100 = load @table.1, 1:1, %12\n"
    "  output $out.2, 1:1, %8\n"
    "  jump ^loop.1, 0:1, %1\n"
    "  return 1:1, %a\\2bb.6, %5\n"
    "\n"
    "block ^2\n"
    "  %12:3 = slice #2, %1\n"
    "  %13:8 = apply &twice.0, 200:8\n"
    "  jump ^loop.1, 1:1, %13\n";

static void test_round_trip(Arena *arena) {
  Graph *graph = graph_parse(arena, "text", everything);
  ASSERT(!strcmp(graph_text(arena, graph, true), everything));
  ASSERT(!strstr(graph_text(arena, graph, false), " at "));
  ASSERT(!strcmp(graph->interface->name, "größe") && !strcmp(graph_node(graph, 6)->name, "a+b"));
  graph_destroy(graph);
}

static void test_loose_text(Arena *arena) {
  Graph *graph = graph_parse(arena, "text",
                             "; a comment\r\n\r\nfunction f width 8\r\nblock ^entry\r\n"
                             "\t%x2:8  =  add 0x10:8 -1:8 ; another\r\nreturn 1:1,%x2");
  ASSERT(!strcmp(graph_text(arena, graph, false),
                 "function f width 8\n\nblock ^entry.0\n"
                 "  %x2.1:8 = add 16:8, 255:8\n  return 1:1, %x2.1\n"));
  graph_destroy(graph);
}

static void test_random_round_trip(Arena *arena, uint64_t seed) {
  Graph *graph = graph_create(NULL, false);
  Generator generator = {{graph, ENTRY_BLOCK, NOWHERE}, seed, MAXIMUM_WIDTH, .is_raw = true};
  PUSH(graph->arena, &generator.pool, build_state(&generator.builder, random_bits(&generator, 77)));
  for (uint32_t i = 0; i < 20; i++)
    random_value(&generator, random_width(&generator, MAXIMUM_WIDTH), 3);
  Graph *copy = graph_parse(arena, "text", graph_text(arena, graph, false));
  NodeVector nodes = graph_block(graph, ENTRY_BLOCK)->nodes;
  NodeVector copies = graph_block(copy, ENTRY_BLOCK)->nodes;
  ASSERT(nodes.count == copies.count);
  for (uint32_t i = 0; i < nodes.count; i++) {
    const Node *node = graph_node(graph, nodes.items[i]), *same = graph_node(copy, copies.items[i]);
    ASSERT(node->opcode == same->opcode && node->width == same->width &&
           node->attribute == same->attribute);
    for (uint32_t j = 0; j < node->operand_count; j++)
      ASSERT(!node_is_constant(graph, node->operands[j]) ||
             bits_equal(constant_bits(graph, node->operands[j]),
                        constant_bits(copy, same->operands[j])));
  }
  graph_destroy(copy);
  graph_destroy(graph);
}

// Each body starts at line 7.
static const char prelude[] = "function f\n"
                              "argument $x scalar width 8 read\n"
                              "memory @rom static width 8 length 2 read_only\n"
                              "memory @ram local width 8 length 2\n"
                              "%x:8 = input $x\n"
                              "block ^entry\n";

static const struct {
  const char *body, *place, *message;
} broken[] = {
    {"%a:8 = frob %x", "7:8", "expected an operation"},
    {"%a:8 = add %x, %y", "7:16", "%y is not defined"},
    {"%x:8 = not %x", "7:1", "defined twice"},
    {"%a:2000 = not %x", "7:4", "above the limit"},
    {"%a:8 = add %x, 256:8", "7:16", "not a number of 8 bits"},
    {"%a:8 = add %x, 5", "7:16", "VALUE:WIDTH"},
    {"contents 1, 2, 3", "4:8", "its contents have 3"},
    {"%a:8 = not %x", "6:7", "no exit"},
    {"%a:8 = add %x\nreturn 1:1", "7:1", "number of operands"},
    {"%a:8 = add %x, 1:9\nreturn 1:1", "7:1", "widths"},
    {"%a:8 = eq %x, %x\nreturn 1:1", "7:1", "widths"},
    {"%a:4 = slice #5, %x\nreturn 1:1", "7:1", "widths"},
    {"%a:4 = mul %x, %x\nreturn 1:1", "7:1", "widths"},
    {"%a:8 = select %x, %x, %x\nreturn 1:1", "7:1", "widths"},
    {"%a:8 = not %b\n%b:8 = not %x\nreturn 1:1", "7:1", "not dominated"},
    {"%a:8 = not %a\nreturn 1:1", "7:1", "not dominated"},
    {"store @rom, 1:1, 0:1, %x\nreturn 1:1", "7:1", "read-only"},
    {"%a:9 = load @ram, 1:1, 0:1\nreturn 1:1", "7:1", "as wide as the memory"},
    {"output $x, 1:1, %x\nreturn 1:1", "7:1", "not written"},
    {"%s:8 = parameter %x\nreturn 1:1, %s", "7:1", "reset value"},
    {"routine &r\nfunction r width 8", "7:9", "no line 'end'"},
    {"%a:8 = apply &r, %x, %x\nreturn 1:1\nroutine &r\nfunction r width 8\n"
     "argument $a scalar width 8 read\nblock ^0\nreturn 1:1, 0:8\nend",
     "7:1", "do not suit the routine"},
    {"return", "7:1", "predicate"},
    {"return 1:1, %x", "7:1", "number of arguments"},
    {"jump ^entry, 1:1", "7:1", "jump to the entry"},
    {"jump ^b, 1:1, %x\nblock ^b\n%p:4 = parameter\nreturn 1:1", "7:1", "as its parameter"},
    {"jump ^b, 1:1\njump ^c, 0:1\nblock ^b\n%a:8 = not %x\njump ^c, 1:1\n"
     "block ^c\n%d:8 = not %a\nreturn 1:1",
     "13:1", "not dominated"},
};

// An error ends the program, so a child process does the parsing.
static void expect_error(Arena *arena, const char *text, const char *place, const char *message) {
  FILE *errors = tmpfile();
  ASSERT(errors);
  pid_t child = fork();
  if (!child) {
    dup2(fileno(errors), STDERR_FILENO);
    graph_parse(arena, "text", text);
    _exit(0);
  }
  int status;
  ASSERT(waitpid(child, &status, 0) == child);
  char said[500] = {0};
  ASSERT(pread(fileno(errors), said, sizeof said - 1, 0) >= 0);
  fclose(errors);
  if (!WIFEXITED(status) || WEXITSTATUS(status) != EXIT_INPUT || !strstr(said, message) ||
      !strstr(said, text_format(arena, "text:%s:", place)))
    fail_internal("wanted '%s' at %s, got '%s'", message, place, said);
}

// What no text can express.
static void test_broken_lists(Arena *arena) {
  Graph *graph = graph_parse(arena, "text", everything);
  NodeVector *nodes = &graph_block(graph, 2)->nodes;
  PUSH(graph->arena, nodes, nodes->items[0]);
  ASSERT(strstr(graph_find_fault(graph).message, "listed twice"));
  nodes->count = 0;
  ASSERT(strstr(graph_find_fault(graph).message, "in no block's list"));
  PUSH(graph->arena, nodes, 5);
  ASSERT(strstr(graph_find_fault(graph).message, "wrong place"));
  graph_destroy(graph);
}

int main(void) {
  Arena *arena = arena_create();
  test_round_trip(arena);
  test_loose_text(arena);
  test_broken_lists(arena);
  for (uint64_t seed = 0; seed < 50; seed++)
    test_random_round_trip(arena, seed);
  for (size_t i = 0; i < COUNT_OF(broken); i++)
    expect_error(arena, text_format(arena, "%s%s", prelude, broken[i].body), broken[i].place,
                 broken[i].message);
  arena_destroy(arena);
  return 0;
}
