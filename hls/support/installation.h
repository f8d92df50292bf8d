// Where weft's own files are: in the source tree, or under the prefix that it was installed to.
#pragma once

// Holds weft/stream.h and the other headers for users' programs.
extern const char include_directory[];
// Is searched before PATH for the routers that Debian lacks.
extern const char router_directory[];
