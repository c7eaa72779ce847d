// Conjugate gradients for a 27-point Poisson problem, with the matrix in CSR.
#include <chrono>
#include <cstdio>
#include <vector>

__global__ void spmv(int n, const int* starts, const int* columns, const double* values, const double* x, double* y) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n) return;
  double sum = 0;
  for (int k = starts[row]; k < starts[row + 1]; k++) sum += values[k] * x[columns[k]];
  y[row] = sum;
}

__global__ void dot(int n, const double* a, const double* b, double* result) {
  __shared__ double part[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  part[threadIdx.x] = i < n ? a[i] * b[i] : 0;
  __syncthreads();
  for (int s = 1; s < blockDim.x; s *= 2) {
    if (threadIdx.x % (2 * s) == 0) part[threadIdx.x] += part[threadIdx.x + s];
    __syncthreads();
  }
  if (threadIdx.x == 0) atomicAdd(result, part[0]);
}

__global__ void axpby(int n, double a, const double* x, double b, double* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + b * y[i];
}

template <class T> T* upload(const std::vector<T>& host) {
  T* device;
  cudaMalloc(&device, host.size() * sizeof(T));
  cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice);
  return device;
}

int main() {
  const int m = 144, n = m * m * m, blocks = (n + 255) / 256, iterations = 600;
  std::vector<int> starts{0}, columns;
  std::vector<double> values;
  for (int i = 0; i < n; i++) {
    for (int d = 0; d < 27; d++) {
      int x = i % m + d % 3 - 1, y = i / m % m + d / 3 % 3 - 1, z = i / m / m + d / 9 - 1;
      if (x < 0 || y < 0 || z < 0 || x >= m || y >= m || z >= m) continue;
      columns.push_back((z * m + y) * m + x);
      values.push_back(d == 13 ? 26 : -1);
    }
    starts.push_back(columns.size());
  }
  int *d_starts = upload(starts), *d_columns = upload(columns);
  std::vector<double> ones(n, 1), zeros(n, 0);
  double *d_values = upload(values), *x = upload(zeros), *r = upload(ones), *p = upload(ones), *ap = upload(zeros), *sum = upload(zeros);
  auto product = [&](double* a, double* b) {
    double result;
    cudaMemset(sum, 0, sizeof(double));
    dot<<<blocks, 256>>>(n, a, b, sum);
    cudaMemcpy(&result, sum, sizeof(double), cudaMemcpyDeviceToHost);
    return result;
  };
  double rr = product(r, r);
  auto began = std::chrono::steady_clock::now();
  for (int k = 0; k < iterations; k++) {
    spmv<<<blocks, 256>>>(n, d_starts, d_columns, d_values, p, ap);
    double alpha = rr / product(p, ap);
    axpby<<<blocks, 256>>>(n, alpha, p, 1, x);
    axpby<<<blocks, 256>>>(n, -alpha, ap, 1, r);
    double next = product(r, r);
    axpby<<<blocks, 256>>>(n, 1, r, next / rr, p);
    rr = next;
  }
  double squares = product(x, x);
  std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - began;
  printf("|x|^2 %.8e, %.4f ms a step\n", squares, took.count() / iterations);
}
