// Gives each actor a copy of its function, and of all that it reaches, so that it has state of its
// own. The hardware and the native reference both come from here.
#pragma once

#include "front/generated_code.h"
#include "front/llvm_unit.h"

typedef VECTOR(LLVMModuleRef) ModuleVector;

// Links the module of a file into the unit's, so that even its static functions can be found.
void link_actor_file(LlvmUnit *unit, LLVMModuleRef module, const char *file);
bool actor_has_state(const LlvmUnit *unit, const Signature *signature);

// For each instance, a module that exports nothing else. Leaves the unit's module as it is.
ModuleVector make_instances(const LlvmUnit *unit, ActorInstanceVector instances);
// For each function, a module with all that it reaches, which exports nothing else. Takes the
// unit's module over.
ModuleVector split_module(const LlvmUnit *unit, StringVector functions);
// Takes the modules over.
LLVMModuleRef join_modules(ModuleVector modules);
