// options: --calls 40
// The functions of <string.h>, on strings of a few letters so that they often match.
#define _FORTIFY_SOURCE 2
#include <string.h>

static int place(const void *found, const char *text) { return found ? (const char *)found - text : -1; }

void strings(const unsigned char seed[12], unsigned char limit, char joined[32], int results[11]) {
  char left[8], right[6];
  for (int i = 0; i < 7; i++)
    left[i] = "ab\xe9" "aab\0a"[seed[i] % 8];
  for (int i = 0; i < 5; i++)
    right[i] = "ab\0a\xe9\0"[seed[7 + i] % 6];
  left[7] = right[5] = 0;
  limit %= 7;
  results[0] = strlen(left);
  results[1] = strnlen(left, limit);
  results[2] = strcmp(left, right);
  results[3] = strncmp(left, right, limit);
  results[4] = memcmp(left, right, limit);
  results[5] = place(strchr(left, right[0]), left);
  results[6] = place(strrchr(left, right[1]), left);
  results[7] = place(strstr(left, right), left);
  results[8] = place(memchr(left, (unsigned char)right[0], limit), left);
  results[9] = place(stpcpy(joined, left), joined);
  results[10] = __builtin_strlen(strncat(strcat(strcpy(joined, right), left), left, limit));
  __builtin___strncpy_chk(joined + 24, right, limit, (size_t)-1 + 0 * limit);
}
