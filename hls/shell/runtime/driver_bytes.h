// The bus takes whole words, so a part of one is read, changed and written back.
static inline void XTop_Store(volatile void *base, size_t offset, const void *from, size_t size) {
  for (size_t done = 0, count; done < size; done += count) {
    volatile uint32_t *place = (volatile uint32_t *)base + ((offset + done) / 4);
    size_t skipped = (offset + done) % 4;
    count = size - done < 4 - skipped ? size - done : 4 - skipped;
    uint32_t word = count < 4 ? *place : 0;
    memcpy((char *)&word + skipped, (const char *)from + done, count);
    *place = word;
  }
}

static inline void XTop_Load(volatile void *base, size_t offset, void *to, size_t size) {
  for (size_t done = 0, count; done < size; done += count) {
    uint32_t word = ((volatile uint32_t *)base)[(offset + done) / 4];
    size_t skipped = (offset + done) % 4;
    count = size - done < 4 - skipped ? size - done : 4 - skipped;
    memcpy((char *)to + done, (const char *)&word + skipped, count);
  }
}

static inline uint32_t XTop_ReadReg(volatile void *base, size_t offset) {
  return ((volatile uint32_t *)base)[offset / 4];
}

static inline void XTop_WriteReg(volatile void *base, size_t offset, uint32_t value) {
  ((volatile uint32_t *)base)[offset / 4] = value;
}
