// cycles: 16000
// Only a division pays for the divider, and the other cases go straight round.
#define POP() stack[--top & 63]
#define PUSH(value) stack[top++ & 63] = (value)

unsigned stack_machine(const unsigned char code[256]) {
  unsigned stack[64], top = 8, place = 0, a, b;
  for (int i = 0; i < 64; i++)
    stack[i] = i;
  for (int step = 0; step < 1000; step++)
    switch (code[place++ & 255] & 15) {
    case 0: PUSH(code[place++ & 255]); break;
    case 1: b = POP(), a = POP(), PUSH(a + b); break;
    case 2: b = POP(), a = POP(), PUSH(a - b); break;
    case 3: b = POP(), a = POP(), PUSH(a / (b | 1)); break;
    case 4: b = POP(), a = POP(), PUSH(b), PUSH(a); break;
    case 5: b = POP(), a = POP(), PUSH(a < b); break;
    case 6: a = POP(), PUSH(~a); break;
    case 7: place += POP() & 1; break;
    default: break;
    }
  return POP() + top;
}
