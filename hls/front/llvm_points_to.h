// Which objects each pointer of the top function may address, and at which offsets. The analysis
// ignores the order of instructions, and follows pointers through memory and through integers.
#pragma once

#include "front/llvm_offsets.h"

// An object's number is also the tag that pointers to it carry in hardware.
typedef uint32_t ObjectId;
enum { NULL_OBJECT, WILD_OBJECT, FIRST_OBJECT }; // a wild pointer is any integer at all

typedef struct {
  IndexVector objects; // in rising order; none for an undefined pointer
  Offsets offsets;
  int64_t unit; // divides each offset, unless the program has changed a pointer's bits in memory
} Targets;

typedef struct {
  LLVMValueRef value; // a parameter, an alloca or a global
  Argument *argument; // of a parameter
  int64_t grain;      // the size of an argument's element, or of the widest scalar inside
  Targets held;       // by the pointers that are stored in it
  Offsets pointer_places;
  bool has_pointer_places;
  bool has_forged_pointers; // other data may be stored where a pointer is loaded
} Object;

// A load or store, or one side of a memset, memcpy or memmove.
typedef struct {
  LLVMValueRef instruction;
  LLVMValueRef pointer;
  uint64_t size; // in bytes; UNKNOWN_SIZE if it is not constant
  bool is_write;
  LLVMValueRef value; // what is loaded or stored; NULL for the others
  int64_t alignment;  // that C promises
} Access;

#define UNKNOWN_SIZE ((uint64_t)1 << 40)

typedef struct {
  const LlvmUnit *unit;
  VECTOR(Access) accesses; // of the top function, in order
  VECTOR(Object) objects;
  VECTOR(Targets) targets;
  Map target_numbers; // of values, counting from 1
  Map grains;         // of structs
  Targets wild;       // what a pointer made from a plain number may address
  Targets exposed;    // and from any other integer
  bool has_changed;
} PointsTo;

PointsTo find_points_to(const LlvmUnit *unit);
Targets targets_of(PointsTo *analysis, LLVMValueRef pointer);
// Of a parameter, an alloca or a global.
ObjectId object_of(PointsTo *analysis, LLVMValueRef value);
int64_t targets_grain(const PointsTo *analysis, Targets targets);
// The same without the null and wild objects, which nothing may access.
IndexVector real_objects(Targets targets);
bool targets_include(Targets targets, ObjectId object);

typedef struct {
  Access items[2]; // a read comes first
  uint32_t count;
} Accesses;

// What the access may touch. C's promise of alignment is believed only as far as the program's own
// pointer arithmetic keeps it too, since processors forgive those who break it.
Targets access_targets(PointsTo *analysis, Access access);

Accesses accesses_of(const LlvmUnit *unit, LLVMValueRef instruction);
// Whether the instruction is a memset, memcpy or memmove. Its operands are these.
bool is_transfer(LLVMValueRef instruction);
enum { TRANSFER_DESTINATION, TRANSFER_SOURCE, TRANSFER_LENGTH };
// A function that gives its argument, which is the address of an array within a struct.
#define MEMBER_MARKER "weft.member"
// Whether the value is its first operand by another name.
bool is_alias_of_operand(LLVMValueRef value);
