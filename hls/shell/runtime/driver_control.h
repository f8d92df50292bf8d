// Each of these reads the control word, which clears its `done` and `ready` bits.
static inline void XTop_Start(volatile void *base) {
  XTop_WriteReg(base, XTOP_ADDR_AP_CTRL, (XTop_ReadReg(base, XTOP_ADDR_AP_CTRL) & 0x80) | 0x01);
}

static inline void XTop_Continue(volatile void *base) {
  XTop_WriteReg(base, XTOP_ADDR_AP_CTRL, (XTop_ReadReg(base, XTOP_ADDR_AP_CTRL) & 0x80) | 0x10);
}

static inline bool XTop_IsDone(volatile void *base) {
  return XTop_ReadReg(base, XTOP_ADDR_AP_CTRL) & 0x02;
}

static inline bool XTop_IsIdle(volatile void *base) {
  return XTop_ReadReg(base, XTOP_ADDR_AP_CTRL) & 0x04;
}

// Whether the last start has been taken.
static inline bool XTop_IsReady(volatile void *base) {
  return !(XTop_ReadReg(base, XTOP_ADDR_AP_CTRL) & 0x01);
}

static inline void XTop_EnableAutoRestart(volatile void *base) {
  XTop_WriteReg(base, XTOP_ADDR_AP_CTRL, 0x80);
}

static inline void XTop_DisableAutoRestart(volatile void *base) {
  XTop_WriteReg(base, XTOP_ADDR_AP_CTRL, 0);
}

static inline void XTop_InterruptGlobalEnable(volatile void *base) {
  XTop_WriteReg(base, XTOP_ADDR_GIE, 1);
}

static inline void XTop_InterruptGlobalDisable(volatile void *base) {
  XTop_WriteReg(base, XTOP_ADDR_GIE, 0);
}

// In a mask, 1 is `done` and 2 is `ready`.
static inline uint32_t XTop_InterruptGetEnabled(volatile void *base) {
  return XTop_ReadReg(base, XTOP_ADDR_IER);
}

static inline void XTop_InterruptEnable(volatile void *base, uint32_t mask) {
  XTop_WriteReg(base, XTOP_ADDR_IER, XTop_InterruptGetEnabled(base) | mask);
}

static inline void XTop_InterruptDisable(volatile void *base, uint32_t mask) {
  XTop_WriteReg(base, XTOP_ADDR_IER, XTop_InterruptGetEnabled(base) & ~mask);
}

static inline uint32_t XTop_InterruptGetStatus(volatile void *base) {
  return XTop_ReadReg(base, XTOP_ADDR_ISR);
}

// A write toggles, so only the bits that are set are written.
static inline void XTop_InterruptClear(volatile void *base, uint32_t mask) {
  XTop_WriteReg(base, XTOP_ADDR_ISR, XTop_InterruptGetStatus(base) & mask);
}
