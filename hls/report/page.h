// A page of runtime/, with each {{name}} filled in. All that comes from the user goes in as the
// escaped text of a <template>, where it can be nothing but text, whatever its bytes are.
#pragma once

#include <stdio.h>

typedef struct {
  const char *name, *text;
} PagePiece;

// A name is that of a piece, or of a file beside the page. One of HTML is filled in too.
void page_print(FILE *stream, const char *page, const PagePiece *pieces, size_t piece_count);
