// cgraph keeps no positions, so this skims text that it has accepted for where things are written.
// Knowing DOT's tokens is enough for that: a word is a node unless its neighbours say otherwise.
#include "front/dot_graph.h"

#include "support/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

// Any other token is its one character.
enum { TOKEN_END = 0, TOKEN_WORD = 'w', TOKEN_KEYWORD = 'k', TOKEN_ARROW = '>' };

typedef struct {
  char kind;
  const char *text; // without quotes
  size_t length;
  Location location;
} Token;

typedef struct {
  const char *cursor, *line_start;
  Location location;
  Token previous, current, next;
  bool is_in_brackets;
} Scanner;

static void move_to(Scanner *scanner, const char *end) {
  for (; scanner->cursor < end; scanner->cursor++)
    if (*scanner->cursor == '\n') {
      scanner->location.line++;
      scanner->line_start = scanner->cursor + 1;
    }
}

static const char *skip_blanks_and_comments(const char *text) {
  while (true) {
    text += strspn(text, " \t\r\n");
    if (*text == '#' || strncmp(text, "//", 2) == 0) {
      text += strcspn(text, "\n");
    } else if (strncmp(text, "/*", 2) == 0) {
      const char *end = strstr(text + 2, "*/");
      text = end ? end + 2 : text + strlen(text);
    } else {
      return text;
    }
  }
}

// The closing mark of a "string" or an <HTML string>.
static const char *closing_quote(const char *text) {
  if (*text == '"') {
    for (text++; *text && *text != '"'; text++)
      text += *text == '\\' && text[1];
    return text;
  }
  for (int depth = 0; *text; text++) {
    depth += (*text == '<') - (*text == '>');
    if (!depth)
      break;
  }
  return text;
}

static bool is_word_character(unsigned char character) {
  return isalnum(character) || character == '_' || character == '.' || character >= 0x80;
}

static bool token_is_in_any_case(Token token, const char *text) {
  return strlen(text) == token.length && strncasecmp(text, token.text, token.length) == 0;
}

static bool is_keyword(Token token) {
  static const char *const keywords[] = {"node", "edge", "graph", "digraph", "subgraph", "strict"};
  for (size_t index = 0; index < COUNT_OF(keywords); index++)
    if (token_is_in_any_case(token, keywords[index]))
      return true;
  return false;
}

static Token read_token(Scanner *scanner) {
  move_to(scanner, skip_blanks_and_comments(scanner->cursor));
  const char *start = scanner->cursor, *end = start + (*start != '\0');
  scanner->location.column = (uint32_t)(start - scanner->line_start) + 1;
  Token token = {*start, start, 0, scanner->location};
  if (*start == '"' || *start == '<') {
    end = closing_quote(start);
    token = (Token){TOKEN_WORD, start + 1, (size_t)(end - start - 1), token.location};
    end += *end != '\0';
  } else if (strncmp(start, "->", 2) == 0) {
    token.kind = TOKEN_ARROW;
    end++;
  } else if (*start == '-' || is_word_character((unsigned char)*start)) {
    while (is_word_character((unsigned char)*end))
      end++;
    token.length = (size_t)(end - start);
    token.kind = is_keyword(token) ? TOKEN_KEYWORD : TOKEN_WORD;
  }
  move_to(scanner, end);
  return token;
}

static Scanner start_scanner(const DotGraph *dot) {
  Scanner scanner = {dot->text, dot->text, .location = {.file = dot->path, .line = 1}};
  scanner.next = read_token(&scanner);
  return scanner;
}

static bool advance(Scanner *scanner) {
  scanner->previous = scanner->current;
  scanner->current = scanner->next;
  scanner->next = read_token(scanner);
  if (scanner->current.kind == '[' || scanner->current.kind == ']')
    scanner->is_in_brackets = scanner->current.kind == '[';
  return scanner->current.kind != TOKEN_END;
}

static bool is_at_node(const Scanner *scanner) {
  char before = scanner->previous.kind;
  return scanner->current.kind == TOKEN_WORD && !scanner->is_in_brackets &&
         scanner->next.kind != '=' && before != '=' && before != ':' && before != TOKEN_KEYWORD;
}

static bool token_is(Token token, const char *text) {
  return strncmp(token.text, text, token.length) == 0 && !text[token.length];
}

static bool token_names(const DotGraph *dot, Token token, uint32_t node) {
  return node == NO_DOT_NODE ? !token.text
                             : token.text && token_is(token, dot->nodes.items[node].name);
}

typedef struct {
  Arena *arena;
  DotGraph *dot;
  StringMap numbers;    // each node's index plus one
  IndexVector nameless; // cgraph replaces a name that starts with `%`; the first such node is last
  char *buffer;
} Directory;

static Directory make_directory(Arena *arena, DotGraph *dot) {
  Directory directory = {arena, dot, .buffer = NEW_ARRAY(dot->arena, char, strlen(dot->text) + 1)};
  for (uint32_t index = dot->nodes.count; index--;) {
    const char *name = dot->nodes.items[index].name;
    if (*name == '%')
      PUSH(dot->arena, &directory.nameless, index);
    else
      *string_map_slot(dot->arena, &directory.numbers, name) = index + 1;
  }
  return directory;
}

// Zero for a name that is spelt with escapes.
static uint32_t number_of(Directory *directory, Token token) {
  memcpy(directory->buffer, token.text, token.length);
  directory->buffer[token.length] = '\0';
  uint32_t number = string_map_get(&directory->numbers, directory->buffer);
  if (number || *token.text != '%' || !directory->nameless.count)
    return number;
  uint32_t index = POP(&directory->nameless);
  DotNode *node = &directory->dot->nodes.items[index];
  node->name = text_copy(directory->arena, token.text, token.length);
  return *string_map_slot(directory->dot->arena, &directory->numbers, node->name) = index + 1;
}

void dot_locate_nodes(Arena *arena, DotGraph *dot) {
  Directory directory = make_directory(arena, dot);
  // cgraph takes the nodes of `{b a}` in the order of their first mention in the file.
  uint32_t last_number = 0;
  bool is_shuffled = false, follows_shuffled = false;
  for (Scanner scanner = start_scanner(dot); advance(&scanner);) {
    char kind = scanner.current.kind, before = scanner.previous.kind, after = scanner.next.kind;
    if (kind == TOKEN_ARROW)
      follows_shuffled = before == '}' && is_shuffled;
    if (kind == '{' || kind == '}')
      last_number = 0;
    is_shuffled &= kind != '{';
    follows_shuffled &= kind != '}';
    uint32_t number = is_at_node(&scanner) ? number_of(&directory, scanner.current) : 0;
    if (!number)
      continue;
    DotNode *node = &dot->nodes.items[number - 1];
    if (!node->location.line || (after == '[' && before != TOKEN_ARROW))
      node->location = scanner.current.location;
    node->has_shuffled_group |= follows_shuffled;
    follows_shuffled &= before != TOKEN_ARROW;
    is_shuffled |= number < last_number;
    last_number = number;
  }
}

// The last node or edge that the text has named, and so the owner of any attributes that follow.
typedef struct {
  Token tail, head;
} Subject;

static void follow_subject(const Scanner *scanner, Subject *subject) {
  if (scanner->current.kind == TOKEN_KEYWORD)
    *subject = (Subject){0};
  if (is_at_node(scanner))
    *subject = (Subject){scanner->previous.kind == TOKEN_ARROW ? subject->head : (Token){0},
                         scanner->current};
}

static bool is_about(const DotGraph *dot, const Scanner *scanner, Subject *subject, uint32_t tail,
                     uint32_t head) {
  follow_subject(scanner, subject);
  return token_names(dot, subject->tail, tail) && token_names(dot, subject->head, head);
}

Location dot_locate_attribute(const DotGraph *dot, uint32_t tail, uint32_t head, const char *name,
                              const char *value) {
  Location first = {.file = dot->path}; // serves where the value is a default or shared
  Subject subject = {0};
  for (Scanner scanner = start_scanner(dot); advance(&scanner);) {
    bool is_own = is_about(dot, &scanner, &subject, tail, head);
    if (scanner.current.kind != '=' || !token_is(scanner.previous, name) ||
        (value && !token_is(scanner.next, value)))
      continue;
    if (!value)
      return scanner.previous.location;
    if (is_own)
      return scanner.next.location;
    if (!first.line)
      first = scanner.next.location;
  }
  return first.line || head == NO_DOT_NODE ? first : dot->nodes.items[head].location;
}

Location dot_locate_edge(const DotGraph *dot, const DotEdge *edge) {
  Subject subject = {0};
  for (Scanner scanner = start_scanner(dot); advance(&scanner);)
    if (is_about(dot, &scanner, &subject, edge->tail, edge->head))
      return subject.tail.location;
  return dot->nodes.items[edge->head].location;
}

static const char *ends_key(Arena *arena, Token tail, Token head) {
  return text_format(arena, "%.*s\n%.*s", (int)tail.length, tail.text, (int)head.length, head.text);
}

void dot_locate_edges(const DotGraph *dot, DotFileEdge *edges, uint32_t count) {
  // For each pair of nodes, a list of the edges not yet met, by their index plus one.
  StringMap first = {0};
  uint32_t *next = NEW_ARRAY(dot->arena, uint32_t, count);
  for (uint32_t index = count; index--;) {
    const DotNode *tail = &dot->nodes.items[edges[index].tail];
    const DotNode *head = &dot->nodes.items[edges[index].head];
    uint32_t *slot = string_map_slot(dot->arena, &first,
                                     text_format(dot->arena, "%s\n%s", tail->name, head->name));
    next[index] = *slot;
    *slot = index + 1;
    edges[index].location = head->location;
    edges[index].is_grouped = true;
  }
  Subject subject = {0};
  for (Scanner scanner = start_scanner(dot); advance(&scanner);) {
    follow_subject(&scanner, &subject);
    if (!is_at_node(&scanner) || !subject.tail.text)
      continue;
    uint32_t *slot =
        string_map_slot(dot->arena, &first, ends_key(dot->arena, subject.tail, subject.head));
    if (*slot) {
      edges[*slot - 1].location = subject.tail.location;
      edges[*slot - 1].is_grouped = false;
      *slot = next[*slot - 1];
    }
  }
}

bool dot_text_sets(const char *text, const char *const *names, size_t name_count) {
  for (Scanner scanner = start_scanner(&(DotGraph){.text = text}); advance(&scanner);)
    for (size_t index = 0; scanner.current.kind == '=' && index < name_count; index++)
      if (scanner.next.length && token_is_in_any_case(scanner.previous, names[index]))
        return true;
  return false;
}

Location dot_locate_text(const DotGraph *dot, uint32_t line, const char *text) {
  Location location = {.file = dot->path, .line = 1};
  const char *start = dot->text, *end = strchrnul(start, '\n');
  for (; location.line < line && *end && end[1]; location.line++) {
    start = end + 1;
    end = strchrnul(start, '\n');
  }
  const char *copy = text_copy(dot->arena, start, (size_t)(end - start));
  const char *found = *text ? strstr(copy, text) : NULL;
  if (found && !strstr(found + 1, text))
    location.column = (uint32_t)(found - copy) + 1;
  return location;
}
