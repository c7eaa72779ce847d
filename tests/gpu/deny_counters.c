// Preloaded, this gives a process the answer of a driver that reserves counters for administrators:
// a request for a profiler object fails for lack of permission. The driver never sees that request.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdarg.h>
#include <stdint.h>
#include <sys/ioctl.h>

enum { NVIDIA = 'F', ALLOCATE = 0x2B, NO_PERMISSION = 0x1B, CLASS_WORD = 3 };

static int is_profiler(uint32_t class) { return class == 0xB2CC || class == 0xB1CC || class == 0x90CC; }

int ioctl(int file, unsigned long request, ...) {
  va_list arguments;
  va_start(arguments, request);
  uint32_t *words = va_arg(arguments, uint32_t *);
  va_end(arguments);
  if (_IOC_TYPE(request) == NVIDIA && _IOC_NR(request) == ALLOCATE && is_profiler(words[CLASS_WORD])) {
    int status_word = _IOC_SIZE(request) == 48 ? 10 : 7;  // the request has a long and a short form
    words[status_word] = NO_PERMISSION;
    return 0;
  }
  int (*real)(int, unsigned long, void *) = dlsym(RTLD_NEXT, "ioctl");
  return real(file, request, words);
}
