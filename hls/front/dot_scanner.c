#include "front/dot_scanner.h"

#include "support/vector.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static void move_to(DotScanner *scanner, const char *end) {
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

bool dot_token_is_in_any_case(DotToken token, const char *text) {
  return strlen(text) == token.length && strncasecmp(text, token.text, token.length) == 0;
}

static bool is_keyword(DotToken token) {
  static const char *const keywords[] = {"node", "edge", "graph", "digraph", "subgraph", "strict"};
  for (size_t index = 0; index < COUNT_OF(keywords); index++)
    if (dot_token_is_in_any_case(token, keywords[index]))
      return true;
  return false;
}

static DotToken read_token(DotScanner *scanner) {
  move_to(scanner, skip_blanks_and_comments(scanner->cursor));
  const char *start = scanner->cursor, *end = start + (*start != '\0');
  scanner->location.column = (uint32_t)(start - scanner->line_start) + 1;
  DotToken token = {*start, start, 0, scanner->location};
  if (*start == '"' || *start == '<') {
    end = closing_quote(start);
    token = (DotToken){DOT_WORD, start + 1, (size_t)(end - start - 1), token.location};
    end += *end != '\0';
  } else if (strncmp(start, "->", 2) == 0) {
    token.kind = DOT_ARROW;
    end++;
  } else if (*start == '-' || is_word_character((unsigned char)*start)) {
    while (is_word_character((unsigned char)*end))
      end++;
    token.length = (size_t)(end - start);
    token.kind = is_keyword(token) ? DOT_KEYWORD : DOT_WORD;
  }
  move_to(scanner, end);
  return token;
}

DotScanner dot_scanner(const char *path, const char *text) {
  DotScanner scanner = {text, text, .location = {.file = path, .line = 1}};
  scanner.next = read_token(&scanner);
  return scanner;
}

bool dot_advance(DotScanner *scanner) {
  scanner->previous = scanner->current;
  scanner->current = scanner->next;
  scanner->next = read_token(scanner);
  if (scanner->current.kind == '[' || scanner->current.kind == ']')
    scanner->is_in_brackets = scanner->current.kind == '[';
  return scanner->current.kind != DOT_END;
}

bool dot_is_at_node(const DotScanner *scanner) {
  char before = scanner->previous.kind;
  return scanner->current.kind == DOT_WORD && !scanner->is_in_brackets &&
         scanner->next.kind != '=' && before != '=' && before != ':' && before != DOT_KEYWORD;
}

bool dot_token_is(DotToken token, const char *text) {
  return strncmp(token.text, text, token.length) == 0 && !text[token.length];
}
