// A picture in the language of Graphviz, and as Graphviz draws it.
#pragma once

#include "report/picture.h"

#include <stdio.h>

void picture_print_dot(FILE *stream, const Picture *picture, const char *title);
// The format is one that `dot` has. The remedy is for a picture that is too large to lay out.
void picture_render(FILE *stream, const Picture *picture, const char *title, const char *format,
                    const char *remedy);
