"""The fixes as they are worded for CUDA C: those of native.cu, and calls of NVIDIA's libraries."""

import ctypes
import itertools
import subprocess
import sys
import tempfile
from functools import cache, partial
from pathlib import Path

import torch

from .case import CASES, Case, case, randn

SOURCE = Path(__file__).with_suffix(".cu")
IN_SOURCE = {
    "allocated_once": ("allocation-churn", "Allocate once before the loop"),
    "pooled": ("allocation-churn", "cudaMemPoolAttrReleaseThreshold"),
    "uploaded_once": ("copy-in-loop", "Upload once before the loop and download once after it"),
    "overlapped_copies": ("copy-in-loop", "cudaStreamWaitEvent"),
    "one_kernel": ("elementwise-chain", "Write the chain as one kernel"),
    "swapped_buffers": ("device-copies", "swap the two buffers"),
    "summarised_in_a_thread": ("host-work", "in a thread while the GPU works on the next pass"),
    "saved_in_a_thread": ("blocking-save", "copy the state to the host and write it in a thread"),
    "prepared_meanwhile": ("host-bound", "prepare the next input while the GPU works on this one"),
    "prefetched": ("page-faults", "cudaMemPrefetchAsync()"),
    "not_managed": ("page-faults", "allocate with cudaMalloc and copy"),
    "allocated_pinned": ("pageable-copies", "cudaMallocHost"),
    "registered": ("pageable-copies", "cudaHostRegister"),
    "rare_tests": ("sync-in-loop", "call cudaMemcpy or cudaDeviceSynchronize only after the loop"),
    "graph": ("tiny-launches", "cudaGraphInstantiate"),
}


@cache
def compiled():
    """A folder with the source as a library and as a program."""
    folder = tempfile.TemporaryDirectory()
    nvcc = partial(subprocess.run, cwd=folder.name, check=True)
    nvcc(["nvcc", "-c", "-O2", "-lineinfo", "-arch=native", "-Xcompiler=-fPIC", SOURCE])
    nvcc(["nvcc", "-shared", "native.o", "-o", "native.so"])
    nvcc(["nvcc", "native.o", "-o", "native"])
    return folder


def from_source(name, fixed):
    library = ctypes.CDLL(f"{compiled().name}/native.so")
    library.build.restype, library.run.restype = ctypes.c_void_p, ctypes.c_float
    return partial(library.run, ctypes.c_void_p(library.build(name.encode(), fixed)))


def record(name, path):
    collect = [sys.executable, "-m", "advisor", "collect", "--no-counters", "--no-report", "-o", path]
    subprocess.run([*collect, "--", f"{compiled().name}/native", name], check=True)


for name, (rule, words) in IN_SOURCE.items():
    options = {"framework": "default", "traced": False, "record": partial(record, name)}
    CASES[f"native_{name}"] = Case(partial(from_source, name), rule, words, **options)


def native_case(rule, words, **options):
    return case(rule, words, framework="default", traced=False, **options)


def calling(library_name):
    """PyTorch has loaded the library. Its tensors stand for their addresses."""
    library = ctypes.CDLL(library_name)

    def call(function, *arguments):
        plain = [ctypes.c_void_p(one.data_ptr()) if torch.is_tensor(one) else one for one in arguments]
        if status := getattr(library, function)(*plain):
            raise RuntimeError(f"{function} returned {status}")

    return call


def created(call, function):
    handle = ctypes.c_void_p()
    call(function, ctypes.byref(handle))
    return handle


ONE, ZERO = ctypes.byref(ctypes.c_float(1)), ctypes.byref(ctypes.c_float(0))


@native_case("tf32-off", "cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH)")
def cublas_tf32(fixed):
    side, tf32_math = 4096, 3
    (a, b, product), call = randn(3, side, side), calling("libcublas.so.13")
    handle = created(call, "cublasCreate_v2")
    if fixed:
        call("cublasSetMathMode", handle, tf32_math)

    def step():
        call("cublasSgemm_v2", handle, 0, 0, side, side, side, ONE, a, side, b, side, ZERO, product, side)
        return product[0]

    return step


@native_case("memory-format", "CUDNN_TENSOR_NHWC", tolerance=1e-2)
def cudnn_channels_last(fixed):
    x, weights = randn(64, 64, 112, 112).half(), randn(64, 64, 3, 3).half() / 24
    if fixed:
        x, weights = (one.contiguous(memory_format=torch.channels_last) for one in (x, weights))
    y, workspace, call = torch.empty_like(x), randn(2**27), calling("libcudnn.so.9")
    layout, half, tensor_math, implicit_gemm = int(fixed), 2, 1, 1
    handle, images = created(call, "cudnnCreate"), created(call, "cudnnCreateTensorDescriptor")
    filters, layer = created(call, "cudnnCreateFilterDescriptor"), created(call, "cudnnCreateConvolutionDescriptor")
    call("cudnnSetTensor4dDescriptor", images, layout, half, *x.shape)
    call("cudnnSetFilter4dDescriptor", filters, half, layout, *weights.shape)
    call("cudnnSetConvolution2dDescriptor", layer, 1, 1, 1, 1, 1, 1, 1, 0)
    call("cudnnSetConvolutionMathType", layer, tensor_math)
    method = layer, implicit_gemm, workspace, ctypes.c_size_t(workspace.nbytes)

    def step():
        call("cudnnConvolutionForward", handle, ONE, images, x, filters, weights, *method, ZERO, images, y)
        return y[0]

    return step


@native_case("fft-length", "scipy.fft.next_fast_len(n, real=True)", tolerance=None)
def cufft_fast_length(fixed):
    from scipy.fft import next_fast_len

    side, batch, complex_to_complex, forward = next_fast_len(251, real=True) if fixed else 251, 256, 0x29, -1
    (waves, spectra), call, plan = randn(2, batch, side, side, 2), calling("libcufft.so.12"), ctypes.c_int()
    sides, packed = (ctypes.c_int * 2)(side, side), (None, 1, 0)
    call("cufftPlanMany", ctypes.byref(plan), 2, sides, *packed, *packed, complex_to_complex, batch)

    def step():
        call("cufftExecC2C", plan, waves, spectra, forward)
        return spectra[0, 0, 0]

    return step


def compiled_by_nvrtc(source, name):
    nvrtc, driver = calling("libnvrtc.so.13"), calling("libcuda.so.1")
    program, module, kernel, size = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_size_t()
    target = "-arch=sm_{}{}".format(*torch.cuda.get_device_capability())
    nvrtc("nvrtcCreateProgram", ctypes.byref(program), source.encode(), None, 0, None, None)
    nvrtc("nvrtcCompileProgram", program, 1, (ctypes.c_char_p * 1)(target.encode()))
    nvrtc("nvrtcGetCUBINSize", program, ctypes.byref(size))
    code = ctypes.create_string_buffer(size.value)
    nvrtc("nvrtcGetCUBIN", program, code)
    driver("cuModuleLoadData", ctypes.byref(module), code)
    driver("cuModuleGetFunction", ctypes.byref(kernel), module, name.encode())
    return kernel


@native_case("compile-in-region", "pass changing values as arguments instead of compiling them in")
def nvrtc_value_as_an_argument(fixed):
    source = 'extern "C" __global__ void shift(float* x, float by) { x[threadIdx.x] += BY; }'
    x, amounts, driver = randn(256), itertools.count(), calling("libcuda.so.1")
    once = compiled_by_nvrtc(source.replace("BY", "by"), "shift")

    def step():
        amount = next(amounts)
        kernel = once if fixed else compiled_by_nvrtc(source.replace("BY", str(amount)), "shift")
        values = ctypes.c_void_p(x.data_ptr()), ctypes.c_float(amount)
        addresses = (ctypes.c_void_p * 2)(*map(ctypes.addressof, values))
        driver("cuLaunchKernel", kernel, 1, 1, 1, len(x), 1, 1, 0, None, addresses, None)
        return x

    return step
