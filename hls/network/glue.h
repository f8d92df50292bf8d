// Writes the C that fires actors and moves their tokens, and turns it into graphs.
#pragma once

#include "front/c_session.h"
#include "network/network.h"

typedef struct Glue Glue;

Glue *glue_begin(Arena *arena, CSession *session);
// Appends a line of C, which reports and errors take to stand at that place in the user's file.
void glue_line(Glue *glue, Location location, const char *format, ...) PRINTF_LIKE(3);

// While this is on, lines go outside all functions.
void glue_outside(Glue *glue, bool is_outside);

// An identifier that recalls the text, and that nothing else has.
const char *glue_name(Glue *glue, const char *text);
// The name of a C type that holds one word. It has the layout of the user's type, not its members.
const char *glue_word_type(Glue *glue, TokenType type);
// Whether an array of such words is small enough for the native run's stack.
bool glue_fits_stack(TokenType type, uint64_t words);
void glue_declare_array(Glue *glue, Location location, const char *name, TokenType type,
                        uint64_t words, bool is_static);
// Declares one under a new name, which it returns. One that does not fit the stack is static.
const char *glue_array(Glue *glue, Location location, const char *text, TokenType type,
                       uint64_t words, bool is_static);
// A C initialiser for such an array, from limbs as a Link has them.
const char *glue_words(Glue *glue, TokenType type, const uint64_t *limbs, uint64_t count);
// A statement that fires the actor once. `places` has, for each parameter of its function, an
// expression for the address of its words. Firings of one Actor share state, natively too.
const char *glue_firing(Glue *glue, const Actor *actor, StringVector places);

// Starts a function that becomes a graph. Its streams are added, and its body is written with
// glue_line, before the next starts. It moves words with `weft_stream_take(STREAM, address, size)`
// and `weft_stream_put`, and may ask `weft_stream_has_word(STREAM, size)`.
Interface *glue_function(Glue *glue, const char *name, Location location);
uint32_t glue_function_count(const Glue *glue);
Interface *glue_interface(const Glue *glue, uint32_t function);
// Returns the name by which the body knows it. `name` is that of its ports.
const char *glue_stream(Glue *glue, const char *name, TokenType type, bool is_written,
                        Location location);
// A statement that moves one word between a stream and a variable or element.
const char *glue_move(Glue *glue, const char *stream, bool is_put, const char *word);

// Runs clang once. Returns a graph for each function, in order.
Graph **glue_build(Glue *glue);
// The program whose graph is the first function, which is also what runs natively. Warns of the
// pragmas that it ignores.
Program glue_program(Glue *glue, Graph *first);
