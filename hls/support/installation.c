// The one file that `make install` compiles again, with the paths under its prefix.
#include "support/installation.h"

const char include_directory[] = WEFT_INCLUDE_DIRECTORY;
const char router_directory[] = WEFT_ROUTER_DIRECTORY;
