// options: --calls 6
#include <weft/stream.h>

typedef WEFT_STREAM(int) Numbers;
typedef struct {
  char flag;
  int value;
  short tag;
} Record;

Record all_buses(Numbers *in, Numbers *out, Record record, Record records[3], int ram[4],
                 const int *far, int *total, int key) {
#pragma HLS INTERFACE s_axilite port = return
#pragma HLS INTERFACE s_axilite port = record
#pragma HLS INTERFACE s_axilite port = records
#pragma HLS INTERFACE axis port = in
#pragma HLS INTERFACE axis port = out
#pragma HLS INTERFACE ap_vld port = key
#pragma HLS INTERFACE m_axi port = far offset = direct depth = 3
#pragma HLS INTERFACE m_axi port = total offset = slave
  for (int i = 0; i < 3; i++) {
    records[i].value ^= weft_read(in);
    ram[i] ^= far[i];
    weft_write(out, key ^ i);
  }
  *total ^= key;
  record.tag ^= 1;
  return record;
}
