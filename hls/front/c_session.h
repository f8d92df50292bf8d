// Compiles the user's C once, and then builds several graphs from C that weft writes around it.
#pragma once

#include "front/front.h"

typedef struct CSession CSession;

// How a parameter or result is declared, with its outermost dimension apart.
typedef struct {
  const char *name;
  bool is_output; // the result, or an array or pointer that is not const
  bool is_unsized; // an array whose length is left out
  uint64_t count;  // the outermost dimension; else 1
  uint64_t words;  // in each of those: the other dimensions, times the pieces of a very wide struct
  ValueType word;
  uint32_t alignment;
  const char *spelling, *identity; // of what is counted, as written and without typedefs
  Location location;
} Parameter;

typedef struct {
  const Interface *interface;
  VECTOR(Parameter) parameters; // the result last, as "return"
} Signature;

// The source's files are C. The session lasts as long as the program.
CSession *c_session_open(Arena *arena, const Source *source);
// Refuses, at that place, a function that no file defines.
const Signature *c_session_signature(CSession *session, const char *function, Location use);
// Defines `void SYMBOL(void *, ...)`, which takes the address of each parameter and of the result,
// and calls the function. It has its own copy of every variable that the function can reach.
void c_session_add_instance(CSession *session, const char *function, const char *symbol);

// Compiles the text, and builds a graph for each of its functions that an interface names. A
// function's parameters must be those of its interface, in which a stream is any pointer.
Graph **c_session_build(CSession *session, const char *text, Interface *const *tops,
                        uint32_t top_count);
// What `weft sim` must compile in order to run that text natively.
Source c_session_native_source(CSession *session, const char *text);
