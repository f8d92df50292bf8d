// Division with a remainder from <stdlib.h>, and the byte orders of <arpa/inet.h>.
#include <stdint.h>

#define DIVISION(name, Result, Integer)                                                            \
  typedef struct {                                                                                 \
    Integer quotient, remainder;                                                                   \
  } Result;                                                                                        \
  Result name(Integer dividend, Integer divisor) {                                                 \
    return (Result){dividend / divisor, dividend % divisor};                                       \
  }

// NOLINTBEGIN(bugprone-macro-parentheses)
DIVISION(div, Division, int)
DIVISION(ldiv, LongDivision, long)
DIVISION(lldiv, LongLongDivision, long long)
// NOLINTEND(bugprone-macro-parentheses)

uint16_t htons(uint16_t value) { return __builtin_bswap16(value); }
uint16_t ntohs(uint16_t value) { return __builtin_bswap16(value); }
uint32_t htonl(uint32_t value) { return __builtin_bswap32(value); }
uint32_t ntohl(uint32_t value) { return __builtin_bswap32(value); }
