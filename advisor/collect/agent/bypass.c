/* Stands before the collector's Python callback, and lets launches pass it by while they are those that it expects. */
#include <stdint.h>
#include <stdlib.h>

enum { DRIVER_API = 1, MOST_CALLS = 2048 };
enum { FORWARDED, SKIPPED, LAUNCH }; /* LAUNCH + n: what it launches is its parameter n */

/* The first fields of CUpti_CallbackData. */
struct call {
  int is_exit;
  const char *name;
  uint64_t *parameters;
};

/* bypass.py declares the same. */
struct bypass {
  void (*callback)(void *, int, uint32_t, struct call *);
  uint64_t *expected; /* sorted */
  uint64_t length, passed, wanted;
  uint8_t roles[MOST_CALLS];
};

static int compare(const void *left, const void *right) {
  uint64_t first = *(const uint64_t *)left, second = *(const uint64_t *)right;
  return (first > second) - (first < second);
}

void advisor_bypass(struct bypass *bypass, int domain, uint32_t number, struct call *call) {
  int role = domain == DRIVER_API && number < MOST_CALLS ? bypass->roles[number] : FORWARDED;
  if (role != FORWARDED && bypass->passed < bypass->wanted) {
    if (role == SKIPPED || call->is_exit) return;
    if (bsearch(&call->parameters[role - LAUNCH], bypass->expected, bypass->length, sizeof(uint64_t), compare)) {
      bypass->passed++;
      return;
    }
    bypass->wanted = 0;
  }
  bypass->callback(0, domain, number, call);
}
