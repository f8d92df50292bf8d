// Compiles the user's C once, and then builds several graphs from C that weft writes around it.
#pragma once

#include "front/c_signature.h"
#include "front/front.h"

typedef struct CSession CSession;

// The source's files are C.
CSession *c_session_open(Arena *arena, const Source *source);
void c_session_close(CSession *session);

// Refuses, at that place, a function that no file defines.
const Signature *c_session_signature(CSession *session, const char *function, Location use);
// The name of a function that takes the address of each parameter and of the result, and calls
// this one. Each has its own copy of every variable that it can reach.
const char *c_session_add_instance(CSession *session, const Signature *signature,
                                   IndexVector single_tokens);

// A function of the text. Its parameters are those of the interface, and a stream is any pointer.
typedef struct {
  const char *symbol;
  Interface *interface;
} GeneratedTop;

// Compiles the text, and builds a graph for each top. The first has all the user's pragmas, and the
// others those of the functions that they call.
Graph **c_session_build(CSession *session, const char *text, const GeneratedTop *tops,
                        uint32_t top_count);
// The same for a text that calls none of the user's C.
Graph **c_text_build(Arena *arena, const Source *source, const char *text, const GeneratedTop *tops,
                     uint32_t top_count);
// What `weft sim` compiles in order to run a function of the text natively.
const struct GeneratedCode *c_session_code(const CSession *session, const char *text,
                                           const char *top);
