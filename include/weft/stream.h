// Streams: queues that become FIFO or AXI4-Stream ports, or FIFOs between tasks.
//
//     typedef WEFT_STREAM(int) Numbers;
//     void twice(Numbers *in, Numbers *out) { weft_write(out, 2 * weft_read(in)); }
//
// In hardware a read waits for a word, and a write for room. Natively a stream starts as `{0}` and
// grows without limit, and to read an empty one ends the program.
#ifndef WEFT_STREAM_H
#define WEFT_STREAM_H

#include <stdbool.h>
#include <stddef.h>

// The words from `weft_head` up to `weft_tail` are in the queue.
#define WEFT_STREAM(type)                                                                          \
  struct {                                                                                         \
    __typeof__(type) *weft_words;                                                                  \
    size_t weft_head, weft_tail, weft_room;                                                        \
  }

// A word whose `last` becomes TLAST on an AXI4-Stream port.
#define WEFT_PACKET(type)                                                                          \
  struct {                                                                                         \
    __typeof__(type) data;                                                                         \
    bool last;                                                                                     \
  }

#define WEFT_WORD_OF(stream) __typeof__(*(stream)->weft_words)

#define weft_read(stream)                                                                          \
  __extension__({                                                                                  \
    WEFT_WORD_OF(stream) weft_taken;                                                               \
    weft_stream_take(stream, &weft_taken, sizeof weft_taken);                                      \
    weft_taken;                                                                                    \
  })

#define weft_write(stream, ...)                                                                    \
  __extension__({                                                                                  \
    WEFT_WORD_OF(stream) weft_given = __VA_ARGS__;                                                 \
    weft_stream_put(stream, &weft_given, sizeof weft_given);                                       \
  })

#define weft_empty(stream) (!weft_stream_has_word(stream, sizeof(WEFT_WORD_OF(stream))))
#define weft_full(stream) (!weft_stream_has_room(stream, sizeof(WEFT_WORD_OF(stream))))

// These never wait, and give whether a word moved.
#define weft_try_read(stream, place)                                                               \
  __extension__({                                                                                  \
    __auto_type weft_source = (stream);                                                            \
    __auto_type weft_place = (place);                                                              \
    (bool)(!weft_empty(weft_source) && (*weft_place = weft_read(weft_source), true));              \
  })

#define weft_try_write(stream, ...)                                                                \
  __extension__({                                                                                  \
    __auto_type weft_sink = (stream);                                                              \
    WEFT_WORD_OF(stream) weft_offered = __VA_ARGS__;                                               \
    (bool)(!weft_full(weft_sink) && (weft_write(weft_sink, weft_offered), true));                  \
  })

#ifdef __SYNTHESIS__

void weft_stream_take(void *stream, void *word, size_t size);
void weft_stream_put(void *stream, const void *word, size_t size);
bool weft_stream_has_word(const void *stream, size_t size);
bool weft_stream_has_room(const void *stream, size_t size);

#define weft_free(stream) ((void)__builtin_memset(stream, 0, sizeof *(stream)))

#else

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct __attribute__((may_alias)) {
  unsigned char *words;
  size_t head, tail, room;
} WeftQueue;

static inline bool weft_stream_has_word(const void *stream, size_t size) {
  (void)size;
  return ((const WeftQueue *)stream)->head < ((const WeftQueue *)stream)->tail;
}

static inline bool weft_stream_has_room(const void *stream, size_t size) {
  (void)stream;
  (void)size;
  return true;
}

// `weft sim` links its own in place of this, by a name that C++ must not mangle.
void weft_stream_starve(const void *stream, const char *file,
                        unsigned line) __asm__("weft_stream_starve");
__attribute__((weak)) void weft_stream_starve(const void *stream, const char *file, unsigned line) {
  (void)stream;
  fprintf(stderr, "%s:%u: an empty stream is read\n", file, line);
  abort();
}

#define weft_stream_take(...) weft_stream_take_at(__VA_ARGS__, __FILE__, __LINE__)

static inline void weft_stream_take_at(void *stream, void *word, size_t size, const char *file,
                                       unsigned line) {
  WeftQueue *queue = (WeftQueue *)stream;
  if (queue->head == queue->tail)
    weft_stream_starve(stream, file, line);
  memcpy(word, queue->words + (queue->head++ * size), size);
}

static inline void weft_stream_put(void *stream, const void *word, size_t size) {
  WeftQueue *queue = (WeftQueue *)stream;
  if (queue->head == queue->tail)
    queue->head = queue->tail = 0;
  if (queue->tail == queue->room) {
    queue->room = (2 * queue->room) + 1;
    queue->words = (unsigned char *)realloc(queue->words, queue->room * size);
    if (!queue->words)
      abort();
  }
  memcpy(queue->words + (queue->tail++ * size), word, size);
}

// Gives back the memory of a stream, which is then empty.
#define weft_free(stream) (free((stream)->weft_words), (void)memset(stream, 0, sizeof *(stream)))

#endif
#endif
