#include "front/c_types.h"

#include "support/bits.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

#define USE_A_NUMBER "use an integer type, float or double, or an array or struct of those"

// A struct or union whose members are being listed.
typedef struct {
  const Subject *subject;
  MemberVector members;
} Record;

const char *take_string(Arena *arena, CXString string) {
  const char *copy = text_format(arena, "%s", clang_getCString(string));
  clang_disposeString(string);
  return copy;
}

bool is_array(CXType type) {
  return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray ||
         type.kind == CXType_VariableArray;
}

static enum CXVisitorResult find_words(CXCursor member, CXClientData data) {
  CXString name = clang_getCursorSpelling(member);
  if (!strcmp(clang_getCString(name), "weft_words"))
    *(CXType *)data = clang_getPointeeType(clang_getCanonicalType(clang_getCursorType(member)));
  clang_disposeString(name);
  return CXVisit_Break;
}

CXType stream_word_type(CXType type) {
  CXType word = {.kind = CXType_Invalid};
  clang_Type_visitFields(clang_getCanonicalType(type), find_words, &word);
  return word;
}

static const char *spell(const Subject *subject, CXType type) {
  return take_string(subject->arena, clang_getTypeSpelling(type));
}

static _Noreturn void refuse_type(const Subject *subject, CXType type, const char *way_out) {
  fail_at(subject->location, "%s uses the type '%s', which cannot be a port\n%s",
          subject->description, spell(subject, type), way_out);
}

static ValueType read_checked_type(const Subject *subject, CXType type);

static void add_members(Record *record, CXType type, const char *name, uint32_t low) {
  Arena *arena = record->subject->arena;
  type = clang_getCanonicalType(type);
  if (is_array(type) || type.kind == CXType_Complex) {
    CXType element = clang_getElementType(type);
    long long size = clang_Type_getSizeOf(element);
    for (uint32_t index = 0; size > 0 && index < clang_Type_getSizeOf(type) / size; index++)
      add_members(record, element, text_format(arena, "%s[%u]", name, index),
                  low + 8 * index * (uint32_t)size);
  } else if (clang_Type_getSizeOf(type) != 0) {
    MemberVector members = type_members(arena, read_checked_type(record->subject, type));
    FOR_EACH (member, members)
      PUSH(arena, &record->members,
           (Member){text_format(arena, "%s%s", name, member->name), low + member->low,
                    member->width, member->is_signed, member->is_float});
  }
}

static enum CXVisitorResult visit_member(CXCursor member, CXClientData data) {
  Record *record = data;
  Arena *arena = record->subject->arena;
  const char *name = cursor_name(arena, member);
  bool is_named = *name && !strchr(name, '('); // libclang says "(anonymous at ...)"
  bool is_bit_field = clang_Cursor_isBitField(member);
  if (is_bit_field && !is_named)
    return CXVisit_Continue;
  add_members(record, clang_getCursorType(member), is_named ? text_format(arena, ".%s", name) : "",
              (uint32_t)clang_Cursor_getOffsetOfField(member));
  if (is_bit_field && (uint32_t)clang_getFieldDeclBitWidth(member) < LAST(record->members).width)
    LAST(record->members).width = (uint32_t)clang_getFieldDeclBitWidth(member);
  return CXVisit_Continue;
}

// Nothing tells which member of a union is in use.
static MemberVector merge_members(Arena *arena, MemberVector members) {
  bool is_used[MAXIMUM_WIDTH] = {0};
  FOR_EACH (member, members)
    memset(is_used + member->low, true, member->width);
  MemberVector runs = {0};
  for (uint32_t bit = 0; bit < MAXIMUM_WIDTH; bit++) {
    if (!is_used[bit])
      continue;
    if (!bit || !is_used[bit - 1])
      PUSH(arena, &runs, (Member){.name = "", .low = bit});
    LAST(runs).width++;
  }
  return runs;
}

static MemberVector read_members(const Subject *subject, CXType type) {
  Record record = {.subject = subject};
  if (type.kind == CXType_Complex)
    add_members(&record, type, "", 0);
  else
    clang_Type_visitFields(type, visit_member, &record);
  if (!record.members.count)
    refuse_type(subject, type, "give it a member with a name");
  return clang_getTypeDeclaration(type).kind == CXCursor_UnionDecl
             ? merge_members(subject->arena, record.members)
             : record.members;
}

// libclang has no kind for _BitInt, but it spells the canonical type in one way.
static ValueType read_bit_precise_type(const Subject *subject, CXType type, uint32_t size) {
  const char *spelling = spell(subject, type), *keyword = strstr(spelling, "_BitInt(");
  if (type.kind != CXType_Unexposed || !keyword)
    refuse_type(subject, type, USE_A_NUMBER);
  return (ValueType){.width = (uint32_t)strtoul(strchr(keyword, '(') + 1, NULL, 10),
                     .is_signed = !strstr(spelling, "unsigned"),
                     .size = size};
}

static ValueType read_checked_type(const Subject *subject, CXType type) {
  CXType written = type;
  type = clang_getCanonicalType(type);
  long long size = clang_Type_getSizeOf(type);
  if (type.kind == CXType_Pointer)
    refuse_type(subject, type, "an address means nothing outside the design: use an index");
  if (size <= 0 || type.kind == CXType_FunctionProto || type.kind == CXType_FunctionNoProto)
    refuse_type(subject, type, USE_A_NUMBER);
  if (size > MAXIMUM_WIDTH / 8)
    fail_at(subject->location, "%s is wider than the limit of %d bits\npass it as an array",
            subject->description, MAXIMUM_WIDTH);
  if (type.kind == CXType_Enum)
    return read_value_type(subject, clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
  ValueType value = {.width = 8 * (uint32_t)size, .size = (uint32_t)size};
  if (type.kind == CXType_Record || type.kind == CXType_Complex) {
    value.members = read_members(subject, type);
    value.spelling = spell(subject, clang_getUnqualifiedType(written));
  } else if (type.kind == CXType_Float || type.kind == CXType_Double) {
    value.is_float = true;
  } else if (type.kind == CXType_Bool) {
    value.width = 1;
  } else if (type.kind >= CXType_Char_U && type.kind <= CXType_Int128) {
    value.is_signed = type.kind >= CXType_Char_S;
  } else {
    return read_bit_precise_type(subject, type, value.size);
  }
  return value;
}

// Unions that hold one another multiply their members without growing in size.
enum { MOST_MEMBERS = 20000, DEEPEST_MEMBER = 256 };

typedef struct {
  const Subject *subject;
  uint32_t members, depth;
} Census;

static enum CXVisitorResult count_member(CXCursor member, CXClientData data) {
  Census *census = data;
  if (++census->members > MOST_MEMBERS || ++census->depth > DEEPEST_MEMBER)
    fail_at(census->subject->location,
            "%s has more than the limit of %d members, or of %d levels\npass it as an array",
            census->subject->description, MOST_MEMBERS, DEEPEST_MEMBER);
  CXType type = clang_getCanonicalType(clang_getCursorType(member));
  while (is_array(type))
    type = clang_getArrayElementType(type);
  clang_Type_visitFields(type, count_member, census);
  census->depth--;
  return CXVisit_Continue;
}

ValueType read_value_type(const Subject *subject, CXType type) {
  clang_Type_visitFields(clang_getCanonicalType(type), count_member, &(Census){subject, 0, 0});
  return read_checked_type(subject, type);
}

Location source_location(Arena *arena, CXSourceLocation place) {
  CXString file;
  Location location;
  clang_getPresumedLocation(place, &file, &location.line, &location.column);
  location.file = take_string(arena, file);
  return location;
}

Location cursor_location(Arena *arena, CXCursor cursor) {
  return source_location(arena, clang_getCursorLocation(cursor));
}

const char *cursor_name(Arena *arena, CXCursor cursor) {
  return take_string(arena, clang_getCursorSpelling(cursor));
}

const char *parameter_name(Arena *arena, CXCursor parameter, uint32_t index) {
  const char *name = cursor_name(arena, parameter);
  return *name ? name : text_format(arena, "argument%u", index);
}

Declaration read_declared_variable(Arena *arena, CXCursor cursor) {
  Declaration variable = {.name = cursor_name(arena, cursor),
                          .location = cursor_location(arena, cursor),
                          .is_parameter = cursor.kind == CXCursor_ParmDecl,
                          .is_global = clang_getCursorSemanticParent(cursor).kind ==
                                       CXCursor_TranslationUnit};
  variable.location.column = 0;
  CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
  if (type.kind == CXType_Pointer) {
    variable.dimension_count++;
    type = clang_getPointeeType(type);
  }
  for (; is_array(type) && variable.dimension_count < MOST_DIMENSIONS;
       type = clang_getArrayElementType(type))
    variable.dimensions[variable.dimension_count++] =
        type.kind == CXType_ConstantArray ? (uint64_t)clang_getArraySize(type) : 0;
  long long size = clang_Type_getSizeOf(type);
  variable.element_size = size > 0 ? (uint64_t)size : 0;
  return variable;
}
