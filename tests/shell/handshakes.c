int handshakes(int pulsed, int acknowledged, int shaken, int queued, int *held, int *until_acknowledged,
               int *shaken_out, int *queued_out, volatile int *many) {
#pragma HLS INTERFACE ap_vld port=pulsed
#pragma HLS INTERFACE ap_ack port=acknowledged
#pragma HLS INTERFACE ap_hs port=shaken
#pragma HLS INTERFACE ap_fifo port=queued
#pragma HLS INTERFACE ap_none port=held
#pragma HLS INTERFACE ap_ack port=until_acknowledged
#pragma HLS INTERFACE ap_hs port=shaken_out
#pragma HLS INTERFACE ap_fifo port=queued_out
#pragma HLS INTERFACE ap_hs port=many
#pragma HLS INTERFACE ap_ctrl_chain port=return
  for (int i = 0; i < (shaken & 7); i++)
    *many = pulsed + i;
  *held = pulsed ^ acknowledged;
  *until_acknowledged = acknowledged + 1;
  *shaken_out = shaken + queued;
  *queued_out = queued - pulsed;
  return shaken ^ queued;
}
