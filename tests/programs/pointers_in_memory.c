// Pointers in arrays, in structs and in statics, and one that goes through an integer.
#include <stdint.h>

typedef struct Link {
  unsigned value;
  struct Link *next;
} Link;

static unsigned char ring[6], *cursor = ring + 2;
static const char *const words[] = {"zero", "one", "two", "three"};
static void *const handles[] = {(void *)255, (void *)-9};

unsigned pointers_in_memory(const unsigned values[4], unsigned choice) {
  Link links[4], *head = 0;
  for (int i = 0; i < 4; i++) {
    Link *link = &links[(i + choice) & 3];
    link->value = values[i];
    link->next = head;
    head = link;
  }
  unsigned hash = 0;
  for (; head; head = head->next)
    hash = hash * 5 + head->value;
  for (const char *letter = words[choice >> 2 & 3]; *letter; letter++)
    hash ^= (unsigned)*letter << (hash & 7);
  hash += *cursor + (unsigned)((uintptr_t)handles[choice >> 6 & 1] >> 5);
  *cursor++ = (unsigned char)choice;
  if (cursor == ring + 6)
    cursor = ring;
  return hash + *(const unsigned *)((uintptr_t)values + 4 * (choice >> 4 & 3));
}
