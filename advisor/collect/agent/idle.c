/* Asks the driver whether streams have work. It is C so that no time passes between the check and the question, since
   a question to a stream that is being captured would spoil the capture. */
#include <dlfcn.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { BUSY, IDLE, UNKNOWN };
enum { NOT_READY = 600, RELAXED_CAPTURE = 2, MOST_STREAMS = 64, SECOND = 1000000000 };
#define DRIVER(name, ...) ((int (*)(__VA_ARGS__))dlsym(asked->driver, name))

/* streams.py declares the same two. It may set the count to 0 at any moment. */
struct asked {
  void *driver;
  long count;
  struct stream {
    void *context, *handle;
  } streams[MOST_STREAMS];
};

struct look {
  long at_ns;
  int answer;
  char thread_state;
};

int advisor_streams_idle(struct asked *asked) {
  long count = __atomic_load_n(&asked->count, __ATOMIC_ACQUIRE);
  int mode = RELAXED_CAPTURE; /* or a capture on any other stream would forbid the question too */
  if (!count || DRIVER("cuThreadExchangeStreamCaptureMode", int *)(&mode)) return UNKNOWN;
  for (struct stream *stream = asked->streams; stream < asked->streams + count; stream++) {
    int is_capturing;
    if (DRIVER("cuCtxSetCurrent", void *)(stream->context)) return UNKNOWN;
    if (DRIVER("cuStreamIsCapturing", void *, int *)(stream->handle, &is_capturing) || is_capturing) return UNKNOWN;
    int result = DRIVER("cuStreamQuery", void *)(stream->handle);
    if (result) return result == NOT_READY ? BUSY : UNKNOWN;
  }
  return IDLE;
}

/* One call for all three, since each return to Python takes its lock from the program. */
void advisor_sleep_and_look(long sleep_ns, struct asked *asked, int status_file, struct look *look) {
  nanosleep(&(struct timespec){sleep_ns / SECOND, sleep_ns % SECOND}, NULL);
  look->answer = advisor_streams_idle(asked);
  char status[128] = {0};
  char *name_end = pread(status_file, status, sizeof status - 3, 0) > 0 ? strrchr(status, ')') : NULL;
  look->thread_state = name_end ? name_end[2] : 'R';
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  look->at_ns = now.tv_sec * SECOND + now.tv_nsec;
}
