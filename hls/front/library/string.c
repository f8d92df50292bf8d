// The simple functions of <string.h>, with the results that glibc gives. Each has as few loops as
// it can, since every call gets hardware of its own.
#include <stddef.h>

void *memcpy(void *to, const void *from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);

// The others call these, since the program may have its own functions with the standard names.
static size_t length_of(const char *text) {
  size_t length = 0;
  while (text[length])
    length++;
  return length;
}

static char *copy(char *to, const char *from) {
  size_t index = 0;
  while ((to[index] = from[index]))
    index++;
  return to + index;
}

size_t strlen(const char *text) { return length_of(text); }

size_t strnlen(const char *text, size_t limit) {
  size_t length = 0;
  while (length < limit && text[length])
    length++;
  return length;
}

int strcmp(const char *left, const char *right) {
  size_t index = 0;
  while (left[index] == right[index] && left[index])
    index++;
  return (unsigned char)left[index] - (unsigned char)right[index];
}

int strncmp(const char *left, const char *right, size_t limit) {
  for (size_t index = 0; index < limit; index++)
    if (left[index] != right[index] || !left[index])
      return (unsigned char)left[index] - (unsigned char)right[index];
  return 0;
}

int memcmp(const void *left, const void *right, size_t size) {
  const unsigned char *first = left, *second = right;
  for (size_t index = 0; index < size; index++)
    if (first[index] != second[index])
      return first[index] - second[index];
  return 0;
}

// An optimiser calls this in place of memcmp.
int bcmp(const void *left, const void *right, size_t size) { return memcmp(left, right, size); }

char *stpcpy(char *to, const char *from) { return copy(to, from); }

char *strcpy(char *to, const char *from) {
  copy(to, from);
  return to;
}

char *strncpy(char *to, const char *from, size_t size) {
  char character = 1;
  for (size_t index = 0; index < size; index++) {
    if (character)
      character = from[index];
    to[index] = character;
  }
  return to;
}

char *strcat(char *to, const char *from) {
  copy(to + length_of(to), from);
  return to;
}

char *strncat(char *to, const char *from, size_t limit) {
  char *end = to + length_of(to);
  size_t index = 0;
  for (; index < limit && from[index]; index++)
    end[index] = from[index];
  end[index] = 0;
  return to;
}

char *strchr(const char *text, int wanted) {
  for (; *text != (char)wanted; text++)
    if (!*text)
      return NULL;
  return (char *)text;
}

char *strrchr(const char *text, int wanted) {
  const char *last = NULL;
  do {
    if (*text == (char)wanted)
      last = text;
  } while (*text++);
  return (char *)last;
}

void *memchr(const void *bytes, int wanted, size_t size) {
  const char *text = bytes;
  for (size_t index = 0; index < size; index++)
    if (text[index] == (char)wanted)
      return (char *)text + index;
  return NULL;
}

char *strstr(const char *text, const char *wanted) {
  for (size_t matched = 0; wanted[matched];) {
    if (!text[matched])
      return NULL;
    if (text[matched] == wanted[matched]) {
      matched++;
    } else {
      text++;
      matched = 0;
    }
  }
  return (char *)text;
}

// The fortified spellings. Hardware has no way to report an overflow, so they check nothing.
#define FORTIFIED(name, Pointer, Source)                                                           \
  Pointer __##name##_chk(Pointer to, Source from, size_t room) {                                   \
    (void)room;                                                                                    \
    return name(to, from);                                                                         \
  }
#define FORTIFIED_WITH_SIZE(name, Pointer, Source)                                                 \
  Pointer __##name##_chk(Pointer to, Source from, size_t size, size_t room) {                      \
    (void)room;                                                                                    \
    return name(to, from, size);                                                                   \
  }

// NOLINTBEGIN(clang-analyzer-security.insecureAPI.strcpy)
FORTIFIED(stpcpy, char *, const char *)
FORTIFIED(strcpy, char *, const char *)
FORTIFIED(strcat, char *, const char *)
// NOLINTEND(clang-analyzer-security.insecureAPI.strcpy)
FORTIFIED_WITH_SIZE(strncpy, char *, const char *)
FORTIFIED_WITH_SIZE(strncat, char *, const char *)
FORTIFIED_WITH_SIZE(memcpy, void *, const void *)
FORTIFIED_WITH_SIZE(memmove, void *, const void *)
FORTIFIED_WITH_SIZE(memset, void *, int)
