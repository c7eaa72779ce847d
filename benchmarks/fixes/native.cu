// The fixes as they are worded for CUDA C. As a program, `native NAME` makes some steps of a case before its fix.
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <future>
#include <map>
#include <string>
#include <vector>

using Step = std::function<float()>;
const int SMALL = 1 << 15, MEDIUM = 1 << 22, LARGE = 1 << 24, THREADS = 256, PASSES = 10;

__global__ void relax(float *x, int rounds) {
  int at = blockIdx.x * THREADS + threadIdx.x;
  float value = x[at];
  for (int round = 0; round < rounds; round++) value = 0.99f * value + 0.02f;
  x[at] = value;
}

__global__ void absorb(float *total, const float *x, int rounds) {
  int at = blockIdx.x * THREADS + threadIdx.x;
  float value = total[at];
  for (int round = 0; round < rounds; round++) value = 0.999f * value + 0.001f * x[at];
  total[at] = value;
}

__global__ void scale(float *x) { x[blockIdx.x * THREADS + threadIdx.x] *= 0.9f; }
__global__ void shift(float *x) { x[blockIdx.x * THREADS + threadIdx.x] += 0.3f; }
__global__ void squash(float *x) { x[blockIdx.x * THREADS + threadIdx.x] = tanhf(x[blockIdx.x * THREADS + threadIdx.x]); }
__global__ void scale_shift_squash(float *x) {
  int at = blockIdx.x * THREADS + threadIdx.x;
  x[at] = tanhf(0.9f * x[at] + 0.3f);
}

float *on_gpu(int size) {
  float *x;
  cudaMalloc(&x, size * sizeof(float));
  cudaMemset(x, 0, size * sizeof(float));
  return x;
}

float *on_host(int size, bool is_pinned = false, float value = 0.5f) {
  float *x;
  if (is_pinned) cudaMallocHost(&x, size * sizeof(float));
  else x = new float[size];
  std::fill_n(x, size, value);
  return x;
}

void copy(float *to, const float *from, int size) { cudaMemcpy(to, from, size * sizeof(float), cudaMemcpyDefault); }

float first(const float *x) {
  float value;
  copy(&value, x, 1);
  return value;
}

Step allocated_once(bool fixed) {
  float *total = on_gpu(MEDIUM), *kept = on_gpu(MEDIUM);
  return [=] {
    float *scratch = kept;
    if (!fixed) cudaMalloc(&scratch, MEDIUM * sizeof(float));
    cudaMemset(scratch, 0, MEDIUM * sizeof(float));
    relax<<<MEDIUM / THREADS, THREADS>>>(scratch, 64);
    absorb<<<MEDIUM / THREADS, THREADS>>>(total, scratch, 64);
    if (!fixed) cudaFree(scratch);
    return first(total);
  };
}

Step pooled(bool fixed) {
  if (!fixed) return allocated_once(false);
  cudaMemPool_t pool;
  uint64_t threshold = UINT64_MAX;
  cudaDeviceGetDefaultMemPool(&pool, 0);
  cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold);
  float *total = on_gpu(MEDIUM);
  return [=] {
    float *scratch;
    cudaMallocAsync(&scratch, MEDIUM * sizeof(float), 0);
    cudaMemset(scratch, 0, MEDIUM * sizeof(float));
    relax<<<MEDIUM / THREADS, THREADS>>>(scratch, 64);
    absorb<<<MEDIUM / THREADS, THREADS>>>(total, scratch, 64);
    cudaFreeAsync(scratch, 0);
    cudaDeviceSynchronize();
    return first(total);
  };
}

Step uploaded_once(bool fixed) {
  float *values = on_host(MEDIUM), *x = on_gpu(MEDIUM);
  return [=] {
    for (int pass = 0; pass < PASSES; pass++) {
      if (!fixed || pass == 0) copy(x, values, MEDIUM);
      relax<<<MEDIUM / THREADS, THREADS>>>(x, 8);
      if (!fixed || pass == PASSES - 1) copy(values, x, MEDIUM);
    }
    return values[0];
  };
}

Step overlapped_copies(bool fixed) {
  std::vector<float *> frames;
  for (int pass = 0; pass < PASSES; pass++) frames.push_back(on_host(MEDIUM, true, pass));
  std::array<float *, 2> buffers = {on_gpu(MEDIUM), on_gpu(MEDIUM)};
  std::array<cudaEvent_t, 2> filled, used;
  for (int side : {0, 1}) cudaEventCreate(&filled[side]), cudaEventCreate(&used[side]);
  float *total = on_gpu(MEDIUM);
  cudaStream_t copying;
  cudaStreamCreateWithFlags(&copying, cudaStreamNonBlocking);
  return [=] {
    for (int pass = 0; pass < PASSES; pass++) {
      int side = fixed ? pass % 2 : 0;
      if (fixed) {
        cudaStreamWaitEvent(copying, used[side]);
        cudaMemcpyAsync(buffers[side], frames[pass], MEDIUM * sizeof(float), cudaMemcpyHostToDevice, copying);
        cudaEventRecord(filled[side], copying);
        cudaStreamWaitEvent(0, filled[side]);
      } else {
        copy(buffers[side], frames[pass], MEDIUM);
      }
      absorb<<<MEDIUM / THREADS, THREADS>>>(total, buffers[side], 1500);
      if (fixed) cudaEventRecord(used[side]);
    }
    return first(total);
  };
}

Step one_kernel(bool fixed) {
  float *x = on_gpu(4 * LARGE);
  return [=] {
    if (fixed) {
      scale_shift_squash<<<4 * LARGE / THREADS, THREADS>>>(x);
    } else {
      scale<<<4 * LARGE / THREADS, THREADS>>>(x);
      shift<<<4 * LARGE / THREADS, THREADS>>>(x);
      squash<<<4 * LARGE / THREADS, THREADS>>>(x);
    }
    return first(x);
  };
}

Step swapped_buffers(bool fixed) {
  float *now = on_gpu(LARGE), *next = on_gpu(LARGE);
  return [=]() mutable {
    cudaMemset(next, 0, sizeof(float));
    absorb<<<LARGE / THREADS, THREADS>>>(next, now, 1);
    relax<<<1, THREADS>>>(next, 1);
    if (fixed) std::swap(now, next);
    else copy(now, next, LARGE);
    return first(now);
  };
}

float summary(const float *values, int size) {
  double total = 0;
  for (int at = 0; at < size; at++) total += std::log1p(values[at]);
  return total / size;
}

Step summarised_in_a_thread(bool fixed) {
  float *x = on_gpu(LARGE), *values = on_host(8 * SMALL, true);
  return [=] {
    std::future<float> pending;
    float total = 0;
    for (int pass = 0; pass < PASSES; pass++) {
      relax<<<LARGE / THREADS, THREADS>>>(x, 4000);
      if (pending.valid()) total += pending.get();
      copy(values, x, 8 * SMALL);
      if (fixed) pending = std::async(std::launch::async, summary, values, 8 * SMALL);
      else total += summary(values, 8 * SMALL);
    }
    return fixed ? total + pending.get() : total;
  };
}

void write_file(const float *values) {
  FILE *file = std::tmpfile();
  std::fwrite(values, sizeof(float), MEDIUM, file);
  std::fclose(file);
}

Step saved_in_a_thread(bool fixed) {
  float *x = on_gpu(LARGE), *values = on_host(MEDIUM, true);
  return [=] {
    copy(values, x, MEDIUM);
    std::future<void> writing;
    if (fixed) writing = std::async(std::launch::async, write_file, values);
    else write_file(values);
    for (int pass = 0; pass < PASSES; pass++) relax<<<LARGE / THREADS, THREADS>>>(x, 2000);
    return first(x);
  };
}

Step prepared_meanwhile(bool fixed) {
  float *total = on_gpu(LARGE), *x = on_gpu(LARGE), *values = on_host(8 * SMALL, true);
  auto prepare = [=](int pass) {
    for (int at = 0; at < 8 * SMALL; at++) values[at] = std::cos(at + pass);
  };
  return [=] {
    float last = 0;
    prepare(0);
    for (int pass = 0; pass < PASSES; pass++) {
      copy(x, values, 8 * SMALL);
      absorb<<<LARGE / THREADS, THREADS>>>(total, x, 4000);
      if (fixed) prepare(pass + 1);
      last = first(total);
      if (!fixed) prepare(pass + 1);
    }
    return last;
  };
}

Step managed(bool prefetches) {
  float *x;
  cudaMallocManaged(&x, MEDIUM * sizeof(float));
  return [=] {
    std::fill_n(x, MEDIUM, 0.5f);
    if (prefetches) cudaMemPrefetchAsync(x, MEDIUM * sizeof(float), {cudaMemLocationTypeDevice, 0}, 0);
    relax<<<MEDIUM / THREADS, THREADS>>>(x, 8);
    cudaDeviceSynchronize();
    return x[0];
  };
}

Step not_managed(bool fixed) {
  if (!fixed) return managed(false);
  float *values = on_host(MEDIUM), *x = on_gpu(MEDIUM);
  return [=] {
    std::fill_n(values, MEDIUM, 0.5f);
    copy(x, values, MEDIUM);
    relax<<<MEDIUM / THREADS, THREADS>>>(x, 8);
    return first(x);
  };
}

Step round_trip(float *values) {
  float *x = on_gpu(LARGE);
  return [=] {
    copy(x, values, LARGE);
    relax<<<LARGE / THREADS, THREADS>>>(x, 8);
    copy(values, x, LARGE);
    return values[0];
  };
}

Step allocated_pinned(bool fixed) { return round_trip(on_host(LARGE, fixed)); }

Step registered(bool fixed) {
  float *values = on_host(LARGE);
  if (fixed) cudaHostRegister(values, LARGE * sizeof(float), cudaHostRegisterDefault);
  return round_trip(values);
}

Step rare_tests(bool fixed) {
  float *x = on_gpu(MEDIUM);
  return [=] {
    float value = 0;
    for (int pass = 1; pass <= 100 && value < 3; pass++) {
      relax<<<MEDIUM / THREADS, THREADS>>>(x, 1);
      if (!fixed || pass % 10 == 0) value = first(x);
    }
    return value;
  };
}

Step graph(bool fixed) {
  float *x = on_gpu(SMALL);
  auto launch = [=](cudaStream_t stream) {
    for (int pass = 0; pass < 100; pass++) {
      scale<<<SMALL / THREADS, THREADS, 0, stream>>>(x);
      shift<<<SMALL / THREADS, THREADS, 0, stream>>>(x);
    }
  };
  if (!fixed) return [=] { return launch(0), first(x); };
  cudaStream_t stream;
  cudaGraph_t recorded;
  cudaGraphExec_t replay;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  launch(stream);
  cudaStreamEndCapture(stream, &recorded);
  cudaGraphInstantiate(&replay, recorded);
  return [=] { return cudaGraphLaunch(replay, stream), first(x); };
}

const std::map<std::string, Step (*)(bool)> CASES = {
    {"allocated_once", allocated_once},
    {"pooled", pooled},
    {"uploaded_once", uploaded_once},
    {"overlapped_copies", overlapped_copies},
    {"one_kernel", one_kernel},
    {"swapped_buffers", swapped_buffers},
    {"summarised_in_a_thread", summarised_in_a_thread},
    {"saved_in_a_thread", saved_in_a_thread},
    {"prepared_meanwhile", prepared_meanwhile},
    {"prefetched", managed},
    {"not_managed", not_managed},
    {"allocated_pinned", allocated_pinned},
    {"registered", registered},
    {"rare_tests", rare_tests},
    {"graph", graph},
};

extern "C" Step *build(const char *name, bool fixed) { return new Step(CASES.at(name)(fixed)); }

// NaN if any call of the step has failed.
extern "C" float run(Step *step) {
  float result = (*step)();
  return cudaGetLastError() == cudaSuccess ? result : NAN;
}

int main(int, char **arguments) {
  Step *step = build(arguments[1], false);
  float result = 0;
  for (int count = 0; count < 12; count++) result = run(step);
  std::printf("%g\n", result);
}
