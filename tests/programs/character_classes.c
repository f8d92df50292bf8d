// options: --calls 1
// <ctype.h> gives glibc's values for every character.
#include <ctype.h>

void character_classes(int classes[384], short cases[384][2]) {
  for (int c = -128; c < 256; c++) {
    classes[c + 128] = isalnum(c) + isalpha(c) + isblank(c) + iscntrl(c) + isdigit(c) + isgraph(c) +
                       islower(c) + isprint(c) + ispunct(c) + isspace(c) + isupper(c) + isxdigit(c);
    cases[c + 128][0] = toupper(c);
    cases[c + 128][1] = tolower(c);
  }
}
