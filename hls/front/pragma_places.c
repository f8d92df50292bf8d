#include "front/pragma_places.h"

#include "front/c_types.h"
#include "front/pragma_rules.h"

// A function's definition, a loop, an `if` or a `switch`.
typedef struct {
  CXCursor cursor;
  uint32_t start, end; // offsets
} Region;

typedef VECTOR(Region) RegionVector;

typedef struct {
  Arena *arena;
  const char *code;     // with its probes; NULL for a file as written
  RegionVector regions; // in the order of the text, so a function comes before its loops
  RegionVector branches;
} Outline;

static uint32_t offset_of(CXSourceLocation location) {
  unsigned offset;
  clang_getExpansionLocation(location, NULL, NULL, NULL, &offset);
  return offset;
}

static bool is_function(const Region *region) {
  return region->cursor.kind == CXCursor_FunctionDecl;
}

static bool is_probe(const Outline *outline, CXCursor statement) {
  return outline->code && is_probe_at(outline->code, offset_of(clang_getCursorLocation(statement)));
}

static enum CXChildVisitResult add_region(CXCursor cursor, CXCursor parent, CXClientData data) {
  (void)parent;
  Outline *outline = data;
  bool is_branch = cursor.kind == CXCursor_SwitchStmt ||
                   (cursor.kind == CXCursor_IfStmt && !is_probe(outline, cursor));
  if (is_branch || cursor.kind == CXCursor_ForStmt || cursor.kind == CXCursor_WhileStmt ||
      cursor.kind == CXCursor_DoStmt ||
      (cursor.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor))) {
    CXSourceRange extent = clang_getCursorExtent(cursor);
    PUSH(outline->arena, is_branch ? &outline->branches : &outline->regions,
         (Region){cursor, offset_of(clang_getRangeStart(extent)),
                  offset_of(clang_getRangeEnd(extent))});
  }
  return CXChildVisit_Recurse;
}

static Outline find_outline(Arena *arena, CXTranslationUnit parsed, const char *code) {
  Outline outline = {.arena = arena, .code = code};
  clang_visitChildren(clang_getTranslationUnitCursor(parsed), add_region, &outline);
  return outline;
}

static SourceSpan span_of(Arena *arena, CXCursor cursor) {
  CXSourceRange extent = clang_getCursorExtent(cursor);
  return (SourceSpan){source_location(arena, clang_getRangeStart(extent)),
                      source_location(arena, clang_getRangeEnd(extent))};
}

typedef struct {
  CXCursor body;
  uint32_t children_left;
} BodySearch;

static enum CXChildVisitResult find_body(CXCursor cursor, CXCursor parent, CXClientData data) {
  (void)parent;
  BodySearch *search = data;
  search->body = cursor;
  return --search->children_left ? CXChildVisit_Continue : CXChildVisit_Break;
}

// All of a statement that comes before its body.
static SourceSpan span_of_test(Arena *arena, CXCursor statement) {
  BodySearch search = {statement, statement.kind == CXCursor_DoStmt   ? 1
                                  : statement.kind == CXCursor_IfStmt ? 2
                                                                      : UINT32_MAX};
  clang_visitChildren(statement, find_body, &search);
  SourceSpan span = {span_of(arena, statement).first, span_of(arena, search.body).first};
  span.last.column--;
  return span;
}

static enum CXChildVisitResult find_first_name(CXCursor cursor, CXCursor parent,
                                               CXClientData data) {
  (void)parent;
  if (cursor.kind != CXCursor_DeclRefExpr)
    return CXChildVisit_Recurse;
  *(CXCursor *)data = clang_getCursorReferenced(cursor);
  return CXChildVisit_Break;
}

typedef struct {
  Arena *arena;
  Directive *directive;
} AssignmentSearch;

static enum CXChildVisitResult add_assignment(CXCursor cursor, CXCursor parent, CXClientData data) {
  (void)parent;
  AssignmentSearch *search = data;
  CXCursor target = cursor;
  if (cursor.kind == CXCursor_CompoundAssignOperator ||
      clang_getCursorBinaryOperatorKind(cursor) == CXBinaryOperator_Assign)
    clang_visitChildren(cursor, find_first_name, &target);
  if (target.kind == CXCursor_VarDecl || target.kind == CXCursor_ParmDecl) {
    Declaration variable = read_declared_variable(search->arena, target);
    if (directive_names(search->directive, variable.name, variable.location))
      PUSH(search->arena, &search->directive->assignments, span_of(search->arena, cursor));
  }
  return CXChildVisit_Recurse;
}

// A loop is known by its place, and all the loops of one use of a macro have the same.
static bool shares_place(RegionVector regions, const Region *loop) {
  return (loop[-1].start == loop->start && !is_function(loop - 1)) ||
         (loop != &LAST(regions) && loop[1].start == loop->start && !is_function(loop + 1));
}

static void attach(Arena *arena, Directive *directive, RegionVector written, uint32_t function,
                   uint32_t innermost) {
  const Region *region = &written.items[function];
  directive->function = cursor_name(arena, region->cursor);
  directive->function_location = cursor_location(arena, region->cursor);
  if (directive->kind == DIRECTIVE_BIND_OP)
    clang_visitChildren(region->cursor, add_assignment, &(AssignmentSearch){arena, directive});
  region = &written.items[innermost];
  directive->scope = span_of(arena, region->cursor);
  if (is_function(region))
    return;
  directive->loop = cursor_location(arena, region->cursor);
  if (directive->kind == DIRECTIVE_DISTRIBUTION)
    directive->test = span_of_test(arena, region->cursor);
  if (shares_place(written, region) && !directive->refusal)
    directive->refusal = "its loop comes from a macro that has several, which weft cannot tell "
                         "apart\nwrite the loop out";
}

static void place_in_regions(Arena *arena, const ProbedFile *file, RegionVector probed,
                             RegionVector written) {
  IndexVector open = {0};
  uint32_t next = 0;
  FOR_EACH (pragma, file->pragmas) {
    if (probed.count != written.count) {
      pragma->directive.refusal = "a pragma of this file stands within a statement or declaration\n"
                                  "put each between the statements of a body";
      continue;
    }
    for (;; next++) {
      bool has_begun = next < probed.count && probed.items[next].start < pragma->offset;
      uint32_t offset = has_begun ? probed.items[next].start : pragma->offset;
      while (open.count && probed.items[LAST(open)].end <= offset)
        open.count--;
      if (!has_begun)
        break;
      PUSH(arena, &open, next);
    }
    if (open.count && is_function(&probed.items[open.items[0]]))
      attach(arena, &pragma->directive, written, open.items[0],
             pragma->precedes_loop && next < probed.count ? next : LAST(open));
  }
}

static bool is_about_branch(const Pragma *pragma) {
  FOR_EACH (option, pragma->options)
    if (option->rule && option->rule->key == KEY_BRANCH)
      return true;
  return false;
}

static void place_before_branches(Arena *arena, const ProbedFile *file, RegionVector probed,
                                  RegionVector written) {
  uint32_t next = 0;
  FOR_EACH (pragma, file->pragmas) {
    if (!is_about_branch(pragma))
      continue;
    while (next < probed.count && probed.items[next].start < pragma->offset)
      next++;
    bool is_before_one = next < probed.count && probed.count == written.count &&
                         probed.items[next].start == next_statement(file->code, pragma->offset);
    pragma->directive.test =
        is_before_one ? span_of_test(arena, written.items[next].cursor) : (SourceSpan){0};
  }
}

void place_pragmas(Arena *arena, const ProbedFile *file, CXTranslationUnit written) {
  Outline probed = find_outline(arena, file->parsed, file->code);
  Outline original = find_outline(arena, written, NULL);
  place_in_regions(arena, file, probed.regions, original.regions);
  place_before_branches(arena, file, probed.branches, original.branches);
}
