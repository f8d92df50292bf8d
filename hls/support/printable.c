#include "support/printable.h"

#include "support/text.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

// Whatever the user's locale, so that output is the same everywhere.
static locale_t enter_utf8(void) { return uselocale(newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL)); }

static void leave_utf8(locale_t earlier) {
  locale_t own = uselocale(earlier);
  if (own != earlier)
    freelocale(own);
}

static bool reverses_text(wchar_t character) {
  return (character >= 0x202a && character <= 0x202e) ||
         (character >= 0x2066 && character <= 0x2069);
}

// The bytes of the first character, and its columns; zero bytes if it cannot be shown.
static size_t measure_character(const char *text, uint32_t *columns) {
  wchar_t character;
  size_t available = strnlen(text, 4);
  size_t length = mbrtowc(&character, text, available, &(mbstate_t){0});
  if (length > available || wcwidth(character) < 0 || reverses_text(character))
    return 0;
  *columns = (uint32_t)wcwidth(character);
  return length;
}

// Bytes that are `special` are escaped too.
static const char *escape_bytes(Arena *arena, const char *text, const char *special) {
  char *shown = NEW_ARRAY(arena, char, strlen("\\xNN") * strlen(text) + 1), *end = shown;
  locale_t earlier = enter_utf8();
  for (uint32_t columns; *text;) {
    size_t length = strchr(special, *text) ? 0 : measure_character(text, &columns);
    end = length ? mempcpy(end, text, length) : end + sprintf(end, "\\x%02x", (uint8_t)*text);
    text += length ? length : 1;
  }
  leave_utf8(earlier);
  return shown;
}

const char *text_printable(Arena *arena, const char *text) { return escape_bytes(arena, text, ""); }

uint32_t text_columns(const char *text) {
  uint32_t total = 0;
  locale_t earlier = enter_utf8();
  while (*text) {
    uint32_t columns = 1;
    size_t length = measure_character(text, &columns);
    text += length ? length : 1;
    total += columns;
  }
  leave_utf8(earlier);
  return total;
}

static const char *shell_word(Arena *arena, const char *word) {
  static const char plain[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./,:=";
  if (*word && *word != '=' && !word[strspn(word, plain)])
    return word;
  if (strcmp(text_printable(arena, word), word) != 0)
    return text_format(arena, "$'%s'", escape_bytes(arena, word, "'\\"));
  return text_format(arena, "'%s'", text_join(arena, text_split(arena, word, "'"), "'\\''"));
}

const char *shell_line(Arena *arena, StringVector words) {
  StringVector quoted = {0};
  FOR_EACH (word, words)
    PUSH(arena, &quoted, shell_word(arena, *word));
  return text_join(arena, quoted, " ");
}
