// The interpreter on small graphs, and the check of equivalence that stands on it.
#include "ir/equivalence.h"
#include "ir/interpreter.h"
#include "ir/parser.h"
#include "support/text.h"

#include <string.h>

enum { STEP_LIMIT = 1000 };

// Adds the first n words of `a` to a lasting total, and clears them.
static const char sum[] = "function sum width 32\n"
                          "argument $a array width 32 length 4 read written\n"
                          "argument $n scalar width 8 read\n"
                          "memory @a argument $a width 32 length 4\n"
                          "%n:8 = input $n\n"
                          "block ^entry\n"
                          "  %total:32 = parameter 100:32\n"
                          "  jump ^loop, 1:1, 0:8, %total\n"
                          "block ^loop\n"
                          "  %i:8 = parameter\n"
                          "  %sum:32 = parameter\n"
                          "  %more:1 = ult %i, %n\n"
                          "  %done:1 = not %more\n"
                          "  %word:32 = load @a, %more, %i\n"
                          "  store @a, %more, %i, 0:32\n"
                          "  %added:32 = add %sum, %word\n"
                          "  %next:8 = add %i, 1:8\n"
                          "  jump ^loop, %more, %next, %added\n"
                          "  return %done, %sum, %sum\n";

// Both increment an odd word behind a pointer.
static const char by_memory[] = "function bump\n"
                                "argument $p pointer width 100 read written\n"
                                "memory @p argument $p width 100 length 1\n"
                                "block ^entry\n"
                                "  %old:100 = load @p, 1:1, 0:32\n"
                                "  %odd:1 = slice #0, %old\n"
                                "  %new:100 = add %old, 1:100\n"
                                "  store @p, %odd, 0:32, %new\n"
                                "  return 1:1\n";
static const char by_ports[] = "function bump\n"
                               "argument $p pointer width 100 read written\n"
                               "%old:100 = input $p\n"
                               "block ^entry\n"
                               "  %odd:1 = slice #0, %old\n"
                               "  %new:100 = add %old, 1:100\n"
                               "  output $p, %odd, %new\n"
                               "  return 1:1\n";

// Swaps two values of its state, and reads word x of a memory in which it writes word 0 if x is 0.
static const char peek[] = "function peek width 16\n"
                           "argument $x scalar width 8 read\n"
                           "memory @m local width 8 length 2\n"
                           "%x:8 = input $x\n"
                           "block ^entry\n"
                           "  %a:8 = parameter 1:8\n"
                           "  %b:8 = parameter 2:8\n"
                           "  %zero:1 = eq %x, 0:8\n"
                           "  store @m, %zero, 0:1, 7:8\n"
                           "  %index:7 = slice #1, %x\n"
                           "  %word:8 = load @m, 1:1, %index\n"
                           "  %both:16 = concat %a, %word\n"
                           "  return 1:1, %b, %a, %both\n";

static const char *replace(Arena *arena, const char *text, const char *old, const char *new) {
  const char *at = strstr(text, old);
  ASSERT(at);
  return text_format(arena, "%.*s%s%s", (int)(at - text), text, new, at + strlen(old));
}

static Interpreter *start(Arena *arena, const char *text, bool is_strict) {
  return interpreter_create(arena, graph_parse(arena, "text", text),
                            (InterpreterOptions){.is_strict = is_strict});
}

static void test_loop_and_state(Arena *arena) {
  Interpreter *interpreter = start(arena, sum, false);
  uint64_t words[] = {1, 2, 3, 4}, count = 3;
  ArgumentValue arguments[] = {{.words = words, .length = 4}, {.words = &count, .length = 1}};
  ASSERT(interpreter_call(interpreter, arguments, STEP_LIMIT).result.words[0] == 106);
  ASSERT(words[2] == 0 && words[3] == 4 && arguments[0].is_written);
  count = 4;
  ASSERT(interpreter_call(interpreter, arguments, STEP_LIMIT).result.words[0] == 110);
  ASSERT(interpreter_call(interpreter, arguments, 10).end == CALL_TOO_LONG);
  count = 5;
  ASSERT(interpreter_call(interpreter, arguments, STEP_LIMIT).end == CALL_UNDEFINED);
}

static void test_pointer(Arena *arena, const char *text) {
  Interpreter *interpreter = start(arena, text, true);
  uint64_t limbs[] = {UINT64_MAX, 5};
  ArgumentValue pointer = {.words = limbs, .length = 1};
  for (uint32_t call = 0; call < 2; call++) {
    ASSERT(interpreter_call(interpreter, &pointer, STEP_LIMIT).end == CALL_RETURNED);
    ASSERT(limbs[0] == 0 && limbs[1] == 6 && pointer.is_written == (call == 0));
  }
}

static CallOutcome call_with(Interpreter *interpreter, uint64_t value) {
  return interpreter_call(interpreter, &(ArgumentValue){.words = &value, .length = 1}, STEP_LIMIT);
}

static void test_memories(Arena *arena) {
  Interpreter *strict = start(arena, peek, true);
  ASSERT(call_with(strict, 0).result.words[0] == 0x107);
  ASSERT(call_with(strict, 0).result.words[0] == 0x207);
  ASSERT(call_with(strict, 1).end == CALL_UNDEFINED); // an earlier call's word is gone
  ASSERT(call_with(start(arena, peek, true), 4).end == CALL_UNDEFINED);
  ASSERT(call_with(start(arena, peek, false), 4).end == CALL_RETURNED);
  Interpreter *lasting =
      start(arena,
            replace(arena, peek, "local width 8 length 2", "static width 8 length 2\ncontents 5 6"),
            true);
  ASSERT(call_with(lasting, 1).result.words[0] == 0x105);
  ASSERT(call_with(lasting, 0).result.words[0] == 0x207);
  ASSERT(call_with(lasting, 1).result.words[0] == 0x107);
}

// `wanted` is part of the difference, or NULL for none.
static void compare(Arena *arena, const char *before, const char *after, const char *wanted) {
  Behaviour *behaviour = behaviour_record(arena, graph_parse(arena, "before", before));
  ASSERT(behaviour_call_count(behaviour));
  const char *found =
      behaviour_find_difference(arena, behaviour, graph_parse(arena, "after", after)).text;
  ASSERT(wanted ? found && strstr(found, wanted) : !found);
}

static void test_equivalence(Arena *arena) {
  compare(arena, sum, sum, NULL);
  compare(arena, peek, peek, NULL);
  compare(arena, by_memory, by_ports, NULL);
  compare(arena, sum, replace(arena, sum, "add %sum", "xor %sum"), "the result is");
  compare(arena, sum, replace(arena, sum, "%done, %sum", "%done, %total"), "the result is");
  compare(arena, sum, replace(arena, sum, "%i, 0:32", "%i, 1:32"), "a[0] is 0x1, not 0x0");
  compare(arena, sum, replace(arena, sum, "store @a, %more, %i", "store @a, %more, 4:8"), "bounds");
  compare(arena, sum, replace(arena, sum, "load @a, %more", "load @a, 0:1"), "the result is");
  compare(arena, by_memory, replace(arena, by_ports, "$p, %odd", "$p, 1:1"), "wrongly written");
}

// Every call is longer than the usual effort allows.
static void test_long_call(Arena *arena) {
  static const char text[] = "function count width 32\n"
                             "block ^entry\n  jump ^loop, 1:1, 0:32\n"
                             "block ^loop\n  %i:32 = parameter\n  %next:32 = add %i, 1:32\n"
                             "  %more:1 = ult %i, 200000:32\n  %done:1 = not %more\n"
                             "  jump ^loop, %more, %next\n  return %done, %i\n";
  compare(arena, text, replace(arena, text, "%done, %i", "%done, %next"), "the result is");
}

int main(void) {
  Arena *arena = arena_create();
  test_loop_and_state(arena);
  test_pointer(arena, by_memory);
  test_pointer(arena, by_ports);
  test_memories(arena);
  test_equivalence(arena);
  test_long_call(arena);
  arena_destroy(arena);
  return 0;
}
