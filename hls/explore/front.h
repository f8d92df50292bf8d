// Which points are worth showing.
#pragma once

#include "explore/point.h"

typedef struct {
  PointVector points;    // from the smallest to the fastest
  ComparisonRows others; // each with the reason as its remark; a design that came twice is left out
} Front;

// Where the areas are estimates, it leaves out points whose order synthesis might change.
Front front_find(Arena *arena, PointVector points, const Library *library);

// It was built, and is estimated to meet its clock.
bool point_is_sound(const Point *point);
// The logarithm of the least factor by which it beats any sound point, in area or in time; not
// above zero if one of them is as good.
double point_gain(const Point *point, PointVector points);
