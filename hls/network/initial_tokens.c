// `init` is a list of numbers, for the members of the tokens in order. Braces are only for the eye.
#include "network/initial_tokens.h"

#include "support/bits.h"
#include "support/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ARC_MEBIBYTES = 16 };

#define SEPARATORS ",{} \t\r\n"

uint64_t arc_words(const Arc *arc, uint64_t tokens) {
  if (tokens > ((uint64_t)MOST_ARC_MEBIBYTES << 20) / (arc->type.words * arc->type.word.size))
    fail_at(arc->location,
            "this arc must hold %" PRIu64 " tokens, which is more than the limit of %d MiB\n"
            "lower its delay, or change the rates in smaller steps",
            tokens, MOST_ARC_MEBIBYTES);
  return tokens * arc->type.words;
}

static StringVector split_numbers(Arena *arena, const char *text) {
  StringVector numbers = {0};
  while (*(text += strspn(text, SEPARATORS))) {
    size_t length = strcspn(text, SEPARATORS);
    PUSH(arena, &numbers, text_copy(arena, text, length));
    text += length;
  }
  return numbers;
}

static bool parse_float(uint32_t width, const char *text, Bits *bits) {
  char *end;
  uint64_t pattern = 0;
  if (width == 32)
    memcpy(&pattern, &(float){strtof(text, &end)}, sizeof(float));
  else
    memcpy(&pattern, &(double){strtod(text, &end)}, sizeof(double));
  *bits = bits_from_unsigned(width, pattern);
  return end != text && (!*end || !strcmp(end, "f"));
}

static void put_member(uint64_t *limbs, const Member *member, const char *text,
                       DotAttribute values) {
  Bits bits;
  if (!(member->is_float ? parse_float : bits_parse)(member->width, text, &bits))
    fail_at(dot_attribute_location(values),
            "'%s' is not %s that fits %u bits\nwrite a list of numbers, such as \"1, -2, 0x1f\"",
            text, member->is_float ? "a number" : "an integer", member->width);
  for (uint32_t bit = 0; bit < member->width; bit++)
    limbs[(member->low + bit) / 64] |= (uint64_t)bits_get(bits, bit) << (member->low + bit) % 64;
}

static void read_run(Arena *arena, TokenType type, InitialRun run, uint64_t *limbs) {
  MemberVector members = type_members(arena, type.word);
  StringVector numbers = split_numbers(arena, run.values.text);
  uint64_t in_token = type.words * members.count;
  if (numbers.count != 1 && numbers.count != in_token && numbers.count != run.count * in_token)
    fail_at(dot_attribute_location(run.values),
            "this has %u numbers for %" PRIu64 " tokens of type '%s'\n"
            "give %" PRIu64 " for each token, or for one that all repeat",
            numbers.count, run.count, type.spelling, in_token);
  uint64_t next = 0, stride = words_for_width(type.word.width);
  uint64_t stated = numbers.count > in_token ? run.count * type.words : type.words;
  for (uint64_t word = 0; word < stated; word++)
    FOR_EACH (member, members)
      put_member(limbs + (word * stride), member, numbers.items[next++ % numbers.count],
                 run.values);
  for (uint64_t limb = stated * stride; limb < run.count * type.words * stride; limb++)
    limbs[limb] = limbs[limb - (stated * stride)];
}

const uint64_t *read_initial_words(Arena *arena, const Arc *arc) {
  uint32_t stride = words_for_width(arc->type.word.width);
  uint64_t words = arc_words(arc, arc->initial_tokens), done = 0, *limbs = NULL;
  FOR_EACH (run, arc->initial_runs) {
    if (run->values.text && strcmp(run->values.text, "0") != 0) {
      if (arc->type.is_in_pieces)
        fail_at(
            dot_attribute_location(run->values),
            "the initial tokens of a struct of more than %d bytes can only be zero\nleave out init",
            MAXIMUM_WIDTH / 8);
      limbs = limbs ? limbs : NEW_ARRAY(arena, uint64_t, words *stride);
      read_run(arena, arc->type, *run, limbs + (done * stride));
    }
    done += run->count * arc->type.words;
  }
  return limbs;
}

bool initial_words_are_equal(const Arc *arc) {
  uint64_t stride = words_for_width(arc->type.word.width);
  uint64_t limbs = arc->initial_tokens * arc->type.words * stride;
  return !arc->initial_words || !memcmp(arc->initial_words, arc->initial_words + stride,
                                        (limbs - stride) * sizeof(uint64_t));
}
