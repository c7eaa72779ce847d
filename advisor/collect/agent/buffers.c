/* Lends CUPTI its buffers for records, and keeps the full ones until the collector takes them. */
#include <stdint.h>
#include <stdlib.h>

enum { BYTES = 1 << 20 };

/* buffers.py declares the same. It stands before the records. */
struct header {
  struct header *older;
  size_t filled;
};

static struct header *newest;

void advisor_lend_buffer(void **records, size_t *size, size_t *most_records) {
  struct header *buffer = malloc(sizeof *buffer + BYTES);
  *records = buffer ? buffer + 1 : NULL;
  *size = BYTES;
  *most_records = 0;
}

void advisor_keep_buffer(void *context, uint32_t stream, void *records, size_t size, size_t filled) {
  struct header *buffer = (struct header *)records - 1;
  buffer->filled = filled;
  buffer->older = __atomic_load_n(&newest, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(&newest, &buffer->older, buffer, 0, __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {}
}

struct header *advisor_take_buffers(void) { return __atomic_exchange_n(&newest, NULL, __ATOMIC_ACQUIRE); }

void advisor_free_buffer(struct header *buffer) { free(buffer); }
