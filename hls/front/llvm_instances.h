// Gives each actor a copy of its function, and of all that it reaches, so that it has state of its
// own. The hardware and the native reference both come from here.
#pragma once

#include "front/c_signature.h"
#include "front/llvm_unit.h"

// `void SYMBOL(void *, ...)`, which takes the address of each parameter and of the result, and
// calls the function.
typedef struct {
  const char *symbol;
  const Signature *signature;
} Instance;

typedef VECTOR(Instance) InstanceVector;
typedef VECTOR(LLVMModuleRef) ModuleVector;

// For clang: generated code nests as deep as a schedule.
#define DEEP_BRACES "-fbracket-depth=1024"

// The user's C, and the C that weft has written to call it.
typedef struct GeneratedCode {
  StringVector files;
  InstanceVector instances;
  const char *text;
  const char *top; // a function of the text, whose parameters are named by generated_parameter
} GeneratedCode;

const char *generated_parameter(Arena *arena, uint32_t index);

// Links the module of a file into the unit's, so that even its static functions can be found.
void link_actor_file(Unit *unit, LLVMModuleRef module, const char *file);
bool actor_has_state(const Unit *unit, const Signature *signature);

// For each instance, a module that exports nothing else. Leaves the unit's module as it is.
ModuleVector make_instances(const Unit *unit, InstanceVector instances);
// For each function, a module with all that it reaches, which exports nothing else. Takes the
// unit's module over.
ModuleVector split_module(const Unit *unit, StringVector functions);
// Takes the modules over.
LLVMModuleRef join_modules(ModuleVector modules);
