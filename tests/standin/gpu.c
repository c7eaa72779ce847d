/* A stand-in for the CUDA driver and CUPTI in one library, built against NVIDIA's headers.

   A kernel adds 1 to the integer that its first argument points at, and takes a microsecond for each block
   along x. Its blocks along y form a cluster.
   Every counter of a launch reads as its number of blocks, and every sample as 50. Its warps wait at its first two
   instructions, once for each block. It shows the collector's logic, not how CUPTI behaves. STANDIN_DENY denies the
   counters, STANDIN_HOST_MEMORY is a Grace Hopper, STANDIN_DROP loses records, and STANDIN_STALLS is "refused" or
   "empty". */
#define _GNU_SOURCE
#include <cupti.h>
#include <cupti_pcsampling.h>
#include <cupti_pmsampling.h>
#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>
#include <cupti_sass_metrics.h>
#include <cupti_target.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

enum { PASSES = 3, MOST = 4096 };
#define CONTEXT ((CUcontext)0x10)
#define TOTAL_BYTES 80000000000

static CUpti_CallbackFunc subscriber;
static void *subscriber_data;
static char enabled[8][2000], traced[CUPTI_ACTIVITY_KIND_COUNT];
static uint32_t correlation, is_loaded;
static uint64_t busy_until, used_bytes;
static int memory[MOST], saved[MOST], pinned[MOST], allocations;

static uint64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_REALTIME, &time);
  return time.tv_sec * 1000000000ull + time.tv_nsec;
}

/* Callbacks */

#define NAMED(api) case CUPTI_DRIVER_TRACE_CBID_##api: *name = #api; return 0
CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, uint32_t id, const char **name) {
  switch (id) {
    NAMED(cuLaunchKernel); NAMED(cuCtxSynchronize); NAMED(cuMemAlloc_v2); NAMED(cuMemFree_v2); NAMED(cuMemcpyPeer);
    NAMED(cuMemHostAlloc);
  }
  return CUPTI_ERROR_INVALID_PARAMETER;
}
CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *handle, CUpti_CallbackFunc callback, void *user) {
  if (subscriber) return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
  subscriber = callback, subscriber_data = user, is_loaded = 1;
  memset(enabled, 0, sizeof enabled);
  return 0;
}
CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle handle) { subscriber = NULL; return 0; }
CUptiResult cuptiEnableCallback(uint32_t on, CUpti_SubscriberHandle handle, CUpti_CallbackDomain domain, uint32_t id) {
  enabled[domain][id] = on;
  return 0;
}
static void notify(CUpti_CallbackDomain domain, uint32_t id, void *data) {
  if (subscriber && enabled[domain][id]) subscriber(subscriber_data, domain, id, data);
}
static CUpti_CallbackData enter(uint32_t id, void *parameters, const char *symbol) {
  static CUresult success;
  CUpti_CallbackData call = {.functionParams = parameters, .functionReturnValue = &success, .symbolName = symbol,
                             .context = CONTEXT, .correlationId = __sync_add_and_fetch(&correlation, 1)};
  notify(CUPTI_CB_DOMAIN_DRIVER_API, id, &call);
  return call;
}
static CUresult leave(uint32_t id, CUpti_CallbackData *call) {
  call->callbackSite = CUPTI_API_EXIT;
  notify(CUPTI_CB_DOMAIN_DRIVER_API, id, call);
  return 0;
}

/* Activity records */

typedef union {
  CUpti_ActivityKernel10 kernel;
  CUpti_ActivitySynchronization2 sync;
  CUpti_ActivityMemcpyPtoP4 peer;
} Record;
static CUpti_BuffersCallbackRequestFunc request;
static CUpti_BuffersCallbackCompleteFunc complete;
static pthread_mutex_t records_lock = PTHREAD_MUTEX_INITIALIZER;
static Record *records;
static size_t record_count, dropped;

static void record(Record made) {
  if (!traced[made.kernel.kind]) return;
  pthread_mutex_lock(&records_lock);
  if (getenv("STANDIN_DROP") && record_count > 1) {
    dropped++;
  } else {
    records = realloc(records, (record_count + 1) * sizeof(Record));
    records[record_count++] = made;
  }
  pthread_mutex_unlock(&records_lock);
}
CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc a, CUpti_BuffersCallbackCompleteFunc b) {
  request = a, complete = b;
  return 0;
}
CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) { traced[kind] = 1; return 0; }
CUptiResult cuptiActivityDisable(CUpti_ActivityKind kind) { traced[kind] = 0; return 0; }
CUptiResult cuptiActivityFlushAll(uint32_t flags) {
  pthread_mutex_lock(&records_lock);
  Record *taken = records;
  size_t left = record_count * sizeof(Record);
  records = NULL, record_count = 0;
  pthread_mutex_unlock(&records_lock);
  for (char *from = (char *)taken; left;) {
    uint8_t *buffer;
    size_t size, most;
    request(&buffer, &size, &most);
    size_t filled = left < size ? left : size - size % sizeof(Record);
    memcpy(buffer, from, filled);
    complete(NULL, 0, buffer, size, filled);
    from += filled, left -= filled;
  }
  free(taken);
  return 0;
}
CUptiResult cuptiActivityGetNextRecord(uint8_t *buffer, size_t filled, CUpti_Activity **next) {
  uint8_t *at = *next ? (uint8_t *)*next + sizeof(Record) : buffer;
  *next = (CUpti_Activity *)at;
  return at < buffer + filled ? 0 : CUPTI_ERROR_MAX_LIMIT_REACHED;
}
CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext context, uint32_t stream, size_t *count) {
  *count = dropped, dropped = 0;
  return 0;
}
/* As the real one, it counts calls anew afterwards. */
CUptiResult cuptiFinalize(void) {
  subscriber = NULL, correlation = 0, is_loaded = 0;
  memset(enabled, 0, sizeof enabled);
  return 0;
}
int standin_has_cupti(void) { return is_loaded; }
CUptiResult cuptiGetTimestamp(uint64_t *time) { *time = now(); return 0; }
CUptiResult cuptiGetVersion(uint32_t *version) { *version = CUPTI_API_VERSION; return 0; }
CUptiResult cuptiGetCubinCrc(CUpti_GetCubinCrcParams *p) { p->cubinCrc = 7; return 0; }
CUptiResult cuptiGetResultString(CUptiResult result, const char **text) {
  *text = result == CUPTI_ERROR_INSUFFICIENT_PRIVILEGES ? "CUPTI_ERROR_INSUFFICIENT_PRIVILEGES"
          : result == CUPTI_ERROR_HARDWARE_BUSY         ? "CUPTI_ERROR_HARDWARE_BUSY"
          : result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED ? "CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED"
                                                        : "CUPTI_ERROR_UNKNOWN";
  return 0;
}

#include "counters.c"
#include "stalls.c"

/* The driver */

CUresult cuInit(unsigned flags) {
  static int initialised;
  const char *path = getenv("CUDA_INJECTION64_PATH");
  void *injected = path && !initialised++ ? dlopen(path, RTLD_NOW) : NULL;
  if (injected) ((int (*)(void))dlsym(injected, "InitializeInjection"))();
  return 0;
}
CUresult cuDriverGetVersion(int *version) { *version = CUDA_VERSION; return 0; }
CUresult cuDeviceGetCount(int *count) { *count = 1; return 0; }
CUresult cuDeviceGetName(char *name, int size, CUdevice device) { strcpy(name, "Stand-in"); return 0; }
CUresult cuDeviceGetUuid_v2(CUuuid *uuid, CUdevice device) { memset(uuid, 1, sizeof *uuid); return 0; }
CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: *value = 9; return 0;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: *value = 0; return 0;
    case CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES:
      *value = getenv("STANDIN_HOST_MEMORY") != NULL;
      return 0;
    default: return CUDA_ERROR_INVALID_VALUE;
  }
}
CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) { *context = CONTEXT; return 0; }
CUresult cuCtxSetCurrent(CUcontext context) { return 0; }
CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) { return 0; }
CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status) { *status = 0; return 0; }
CUresult cuStreamQuery(CUstream stream) { return busy_until > now() ? CUDA_ERROR_NOT_READY : 0; }
CUresult cuCtxGetDevice(CUdevice *device) { *device = 0; return 0; }
CUresult cuCtxPushCurrent_v2(CUcontext context) { return 0; }
CUresult cuCtxPopCurrent_v2(CUcontext *context) { return 0; }
CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) { *value = 0; return 0; }
CUresult cuMemGetInfo_v2(size_t *free_bytes, size_t *total) {
  *free_bytes = TOTAL_BYTES - used_bytes, *total = TOTAL_BYTES;
  return 0;
}
CUresult cuMemAlloc_v2(CUdeviceptr *pointer, size_t size) {
  uint64_t parameters[] = {(uint64_t)pointer, size};
  CUpti_CallbackData call = enter(CUPTI_DRIVER_TRACE_CBID_cuMemAlloc_v2, parameters, NULL);
  CUresult result = size > TOTAL_BYTES ? CUDA_ERROR_OUT_OF_MEMORY : 0;
  if (!result) *pointer = (CUdeviceptr)&memory[allocations++ % MOST], used_bytes += size;
  call.functionReturnValue = &result;
  leave(CUPTI_DRIVER_TRACE_CBID_cuMemAlloc_v2, &call);
  return result;
}
CUresult cuMemHostAlloc(void **pointer, size_t size, unsigned flags) {
  CUpti_CallbackData call = enter(CUPTI_DRIVER_TRACE_CBID_cuMemHostAlloc, NULL, NULL);
  *pointer = &pinned[allocations++ % MOST];
  return leave(CUPTI_DRIVER_TRACE_CBID_cuMemHostAlloc, &call);
}
CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr pointer) {
  int on_gpu = pointer - (CUdeviceptr)memory < sizeof memory, is_pinned = pointer - (CUdeviceptr)pinned < sizeof pinned;
  int type = on_gpu ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST;
  *(int *)value = attribute == CU_POINTER_ATTRIBUTE_MEMORY_TYPE ? type : 0;
  return on_gpu || is_pinned ? 0 : CUDA_ERROR_INVALID_VALUE;
}
CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *size) {
  *offset = 0, *size = sizeof(int *);
  return index ? CUDA_ERROR_INVALID_VALUE : 0;
}
CUresult cuMemFree_v2(CUdeviceptr pointer) {
  CUpti_CallbackData call = enter(CUPTI_DRIVER_TRACE_CBID_cuMemFree_v2, &pointer, NULL);
  usleep(2000);
  return leave(CUPTI_DRIVER_TRACE_CBID_cuMemFree_v2, &call);
}
CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext a, CUdeviceptr from, CUcontext b, size_t size) {
  CUpti_CallbackData call = enter(CUPTI_DRIVER_TRACE_CBID_cuMemcpyPeer, NULL, NULL);
  uint64_t start = now();
  record((Record){.peer = {.kind = CUPTI_ACTIVITY_KIND_MEMCPY2, .bytes = size, .start = start, .end = start + 1000,
                           .streamId = 7, .correlationId = call.correlationId}});
  return leave(CUPTI_DRIVER_TRACE_CBID_cuMemcpyPeer, &call);
}
int standin_traces_copies(void) { return traced[CUPTI_ACTIVITY_KIND_MEMCPY]; }
/* The image is the path of a cubin, or else is ignored. */
CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  static char code[1 << 20];
  FILE *file = fopen(image, "rb");
  if (!file) return 0;
  CUpti_ModuleResourceData loaded = {.cubinSize = fread(code, 1, sizeof code, file), .pCubin = code};
  fclose(file);
  CUpti_ResourceData resource = {.context = CONTEXT, .resourceDescriptor = &loaded};
  notify(CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_MODULE_LOADED, &resource);
  return 0;
}
CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  *function = (CUfunction)strdup(name);
  return 0;
}
CUresult cuLaunchKernel(CUfunction f, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
                        unsigned shared, CUstream stream, void **arguments, void **extra) {
  cuLaunchKernel_params parameters = {f, gx, gy, gz, bx, by, bz, shared, stream, arguments, extra};
  CUpti_CallbackData call = enter(CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, &parameters, (char *)f);
  if (arguments) **(int **)arguments[0] += 1;
  uint64_t start = now() > busy_until ? now() : busy_until;
  busy_until = start + 1000ull * gx;
  count_launch((char *)f, gx);
  sample_launch((char *)f, gx);
  CUpti_ActivityKind kind = traced[CUPTI_ACTIVITY_KIND_KERNEL] ? CUPTI_ACTIVITY_KIND_KERNEL
                                                               : CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL;
  record((Record){.kernel = {.kind = kind, .start = start, .end = busy_until, .streamId = 7, .name = (char *)f,
                             .gridX = gx, .gridY = gy, .gridZ = gz, .blockX = bx, .blockY = by, .blockZ = bz,
                             .clusterX = gy, .clusterY = 1, .clusterZ = 1, .registersPerThread = 16,
                             .correlationId = call.correlationId}});
  return leave(CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, &call);
}
CUresult cuCtxSynchronize(void) {
  CUpti_CallbackData call = enter(CUPTI_DRIVER_TRACE_CBID_cuCtxSynchronize, NULL, NULL);
  uint64_t start = now();
  if (busy_until > start) usleep((busy_until - start) / 1000 + 1);
  record((Record){.sync = {.kind = CUPTI_ACTIVITY_KIND_SYNCHRONIZATION, .start = start, .end = now(),
                           .correlationId = call.correlationId}});
  return leave(CUPTI_DRIVER_TRACE_CBID_cuCtxSynchronize, &call);
}
