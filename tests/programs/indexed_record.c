// A struct argument that is indexed in many places is worked on in a local copy.
typedef struct {
  unsigned char key[32];
  unsigned short count;
  unsigned char spare[30];
} Context;

#define MIX(offset) context->key[(at + offset) % 32] ^= context->spare[(at >> offset) % 30];

unsigned top(Context *context, unsigned at) {
  MIX(0) MIX(1) MIX(2) MIX(3) if (at % 5 == 0) return context->count;
  MIX(4) MIX(5) context->count++;
  return context->key[at % 31];
}
