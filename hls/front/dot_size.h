// Refuses a graph that is too large before cgraph spends time and memory on it.
#pragma once

void dot_check_size(const char *path, const char *text);
