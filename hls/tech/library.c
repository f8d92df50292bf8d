// Arithmetic on areas and clock periods.
#include "tech/library.h"

#include "tech/table.h"

const char *const family_names[FAMILY_COUNT] = {"none", "xc7", "ecp5", "ice40"};

const char *const area_names[AREA_RESOURCES] = {"lut", "ff", "dsp", "bram"};
const char *const area_nouns[AREA_RESOURCES] = {"LUTs", "flip-flops", "DSP blocks", "block RAMs"};

double *area_part(Area *area, uint32_t resource) {
  return (double *[AREA_RESOURCES]){&area->lut, &area->ff, &area->dsp, &area->bram}[resource];
}

Area area_add(Area left, Area right) {
  return (Area){left.lut + right.lut, left.ff + right.ff, left.dsp + right.dsp,
                left.bram + right.bram};
}

Area area_scale(Area area, double factor) {
  return (Area){area.lut * factor, area.ff * factor, area.dsp * factor, area.bram * factor};
}

double library_weigh(const Library *library, Area area) {
  Area weights = library->weights;
  return area.lut * weights.lut + area.ff * weights.ff + area.dsp * weights.dsp +
         area.bram * weights.bram;
}

Picoseconds library_logic_budget(const Library *library, Picoseconds clock) {
  return (Picoseconds)lround(clock * library->tables->logic_share) -
         library->tables->register_delay;
}

Picoseconds library_clock_for_budget(const Library *library, Picoseconds budget) {
  // Half a picosecond less rounds to the same budget.
  double path = (double)budget + library->tables->register_delay - 0.5;
  double clock = floor(path / library->tables->logic_share);
  if (clock >= INT32_MAX)
    return INT32_MAX;
  return (Picoseconds)clock + (library_logic_budget(library, (Picoseconds)clock) < budget);
}
