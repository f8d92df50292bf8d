// arrays: 1x1 3x2 1x4 9x9
#ifndef N
#define N 5
#define M 7
#define K 3
#endif

void product(const short a[N][K], const short b[K][M], unsigned c[N][M]) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < M; j++) {
      unsigned sum = 0;
      for (int k = 0; k < K; k++)
        sum += a[i][k] * b[k][j];
      c[i][j] = sum;
    }
}
