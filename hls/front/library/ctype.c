// <ctype.h> in the "C" locale. As in glibc, a test that holds gives the bit of its class.
#include <stdbool.h>

enum { CASE_BIT = 'a' - 'A', DELETE = 127, END_OF_FILE = -1 };

static bool is_between(int character, unsigned first, unsigned last) {
  return (unsigned)character - first <= last - first;
}

// The program may have its own functions with the standard names, so none of those calls another.
static bool is_digit(int character) { return is_between(character, '0', '9'); }
static bool is_letter(int character) { return is_between(character | CASE_BIT, 'a', 'z'); }
static bool is_visible(int character) { return is_between(character, '!', '~'); }

int isblank(int character) { return character == ' ' || character == '\t'; }
int iscntrl(int character) {
  return (is_between(character, 0, ' ' - 1) || character == DELETE) << 1;
}
int isupper(int character) { return is_between(character, 'A', 'Z') << 8; }
int islower(int character) { return is_between(character, 'a', 'z') << 9; }
int isalpha(int character) { return is_letter(character) << 10; }
int isdigit(int character) { return is_digit(character) << 11; }
int isxdigit(int character) {
  return (is_digit(character) || is_between(character | CASE_BIT, 'a', 'f')) << 12;
}
int isspace(int character) { return (character == ' ' || is_between(character, '\t', '\r')) << 13; }
int isprint(int character) { return is_between(character, ' ', '~') << 14; }
int isgraph(int character) { return is_visible(character) << 15; }
int isalnum(int character) { return (is_letter(character) || is_digit(character)) << 3; }
int ispunct(int character) {
  return (is_visible(character) && !is_letter(character) && !is_digit(character)) << 2;
}

// glibc takes a negative char for the unsigned one with the same bits.
static int as_unsigned(int character) {
  return character >= -128 && character < END_OF_FILE ? character & 0xff : character;
}

int toupper(int character) {
  return is_between(character, 'a', 'z') ? character & ~CASE_BIT : as_unsigned(character);
}

int tolower(int character) {
  return is_between(character, 'A', 'Z') ? character | CASE_BIT : as_unsigned(character);
}
