// ports: queue_dout bus_0 whole_q0
// warning: 'queue' goes through one queue.*AXI master.*length of the array is unknown
// warning: cyclic needs factor.*only 1 dimension.*limit of 1024 parts.*'k' is not an array
// warning: in another way.*FIFO
int top(const char queue[4], const char far[4], const char *open, const char whole[2000],
        const char bus[4], unsigned char k) {
#pragma HLS INTERFACE ap_fifo port=queue
#pragma HLS INTERFACE m_axi port=far offset=off
#pragma HLS ARRAY_PARTITION variable=queue complete
#pragma HLS ARRAY_PARTITION variable=far complete
#pragma HLS ARRAY_PARTITION variable=open cyclic factor=2
#pragma HLS ARRAY_PARTITION variable=whole cyclic
#pragma HLS ARRAY_PARTITION variable=whole dim=2
#pragma HLS ARRAY_PARTITION variable=whole complete
#pragma HLS ARRAY_PARTITION variable=k complete
#pragma HLS ARRAY_PARTITION variable=bus complete
#pragma HLS ARRAY_PARTITION variable=bus block factor=2
#pragma HLS BIND_STORAGE variable=whole type=fifo
  int sum = open[1] + whole[k] + bus[k & 3];
  for (int i = 0; i < 4; i++)
    sum += queue[i] + far[i];
  return sum;
}
