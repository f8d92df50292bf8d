// Every way in which the processor passes a struct of integers, until its registers run out.
typedef struct {
  char tag;
  short value;
} Small;
struct pair {
  long wide;
  unsigned char narrow;
};
typedef struct {
  unsigned char bytes[3];
} Odd;
typedef struct {
  long : 64;
  int late;
} Late;
typedef struct {
  _Alignas(16) int early;
} Early;
typedef union {
  unsigned word;
  unsigned char bytes[5];
} Either;
typedef struct {
  const int flag : 1;
  unsigned : 6;
  _BitInt(3) tiny;
  _Bool is_set;
  struct {
    unsigned long sums[3];
  };
} Large;

Large structs_by_value(Small a, register struct pair b, Late c, Early d, struct pair e, Odd f,
                       const Large g, Either h, Small list[3]) {
  Small fresh;
  fresh.tag = a.tag;
  fresh.value = (short)(f.bytes[2] + h.bytes[4]);
  list[1] = fresh;
  return (Large){.flag = g.flag,
                 .tiny = g.tiny / 2,
                 .is_set = !g.is_set,
                 .sums = {g.sums[b.narrow % 3] + b.wide, e.wide ^ e.narrow ^ a.value,
                          h.word + c.late - d.early}};
}
