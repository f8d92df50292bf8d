// A struct argument that is indexed in a few places stays one word, with a multiplexer for each.
typedef struct {
  unsigned char key[32];
  unsigned short count;
  unsigned char spare[30];
} Context;

#define MIX(offset) context->key[(at + offset) % 32] ^= context->spare[(at >> offset) % 30];

unsigned top(Context *context, unsigned at) {
  MIX(0) 
  MIX(4)  context->count++;
  return context->key[at % 31];
}
