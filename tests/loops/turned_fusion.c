// The second nest goes by columns. Turned round and fused, it shares the first one's reads.
// options: --optimize speed --budget dsp=4,lut=600
// cycles: 950
void turned_fusion(const signed char a[40][40], const short u[40], short rows[40],
                   short columns[40]) {
  for (int row = 0; row < 40; row++)
    for (int column = 0; column < 40; column++)
      rows[row] += a[row][column] * u[column];
  for (int column = 0; column < 40; column++)
    for (int row = 0; row < 40; row++)
      columns[column] += a[row][column] * u[row];
}
