// The driver of registers.c, on plain arrays in place of its two slaves.
#include "xregisters.h"

#include <assert.h>

int main(void) {
  uint32_t bus[32] = {0}, side[32] = {0};
  XRegisters_Set_gain(bus, -2);
  XRegisters_Set_bias(bus, 0x1122334455667788);
  XRegisters_Set_total_i(bus, 9);
  assert(bus[0x1c / 4] == 0xfe && bus[0x24 / 4] == 0x55667788 && bus[0x28 / 4] == 0x11223344);
  assert(bus[0x40 / 4] == 9 && XRegisters_Get_gain(bus) == -2);

  XRegisters_Set_bytes(bus, 5, -1);
  XRegisters_Set_bytes(bus, 6, 3);
  XRegisters_Set_halves(bus, 3, -300);
  assert(bus[0x54 / 4] == 0x03ff00 && XRegisters_Get_halves(bus, 3) == -300);
  uint32_t triple[3] = {1, 2, 3}, again[3];
  XRegisters_Set_triples(side, 2, triple);
  XRegisters_Get_triples(side, 2, again);
  assert(side[0x68 / 4] == 3 && !memcmp(triple, again, sizeof triple));

  XRegisters_EnableAutoRestart(bus);
  XRegisters_Start(bus);
  assert(bus[0] == 0x81 && !XRegisters_IsDone(bus) && !XRegisters_IsReady(bus));
  bus[0] = 6;
  bus[0x10 / 4] = bus[0x14 / 4] = UINT32_MAX;
  bus[0x30 / 4] = 77;
  bus[0x34 / 4] = 1;
  assert(XRegisters_IsDone(bus) && XRegisters_IsIdle(bus) && XRegisters_Get_return(bus) == -1);
  assert(XRegisters_Get_count(bus) == 77 && XRegisters_Get_count_vld(bus));
  assert(!XRegisters_Get_total_o_vld(bus));

  XRegisters_InterruptGlobalEnable(bus);
  XRegisters_InterruptEnable(bus, 3);
  XRegisters_InterruptDisable(bus, 1);
  bus[3] = 2;
  XRegisters_InterruptClear(bus, 3);
  assert(bus[1] == 1 && bus[2] == 2 && bus[3] == 2);

  static_assert(
      XREGISTERS_CONTROL_ADDR_AP_RETURN == 0x10 && XREGISTERS_CONTROL_BITS_BIAS_DATA == 64, "");
  static_assert(
      XREGISTERS_CONTROL_ADDR_TOTAL_O_CTRL == 0x4c && XREGISTERS_SIDE_ADDR_LATE_DATA == 0x1c, "");
  static_assert(XREGISTERS_CONTROL_ADDR_HALVES_HIGH == 0x7f && XREGISTERS_SIDE_DEPTH_TRIPLES == 3,
                "");
}
