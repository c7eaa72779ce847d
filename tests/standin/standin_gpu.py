"""What a test's script imports to use the stand-in GPU."""

import ctypes
from functools import cache

cuda = ctypes.CDLL("libcuda.so.1")


@cache
def _function(name):
    function = ctypes.c_void_p()
    cuda.cuInit(0)
    cuda.cuModuleGetFunction(ctypes.byref(function), None, name.encode())
    return function


def allocate(size=4):
    """An integer on the GPU, which counts the launches that it is given to."""
    pointer = ctypes.POINTER(ctypes.c_int)()
    cuda.cuInit(0)
    cuda.cuMemAlloc_v2(ctypes.byref(pointer), ctypes.c_size_t(size))
    return pointer


def free(pointer):
    """It takes 2 ms."""
    cuda.cuMemFree_v2(pointer)


def allocate_pinned():
    pointer = ctypes.POINTER(ctypes.c_int)()
    cuda.cuInit(0)
    cuda.cuMemHostAlloc(ctypes.byref(pointer), ctypes.c_size_t(4), 0)
    return pointer


def launch(name, blocks=1, counter=None):
    arguments = (ctypes.c_void_p * 1)(ctypes.addressof(counter)) if counter else None
    cuda.cuLaunchKernel(_function(name), blocks, 1, 1, 32, 1, 1, 0, None, arguments, None)


def synchronize():
    cuda.cuCtxSynchronize()


def is_being_counted():
    return bool(cuda.standin_is_profiling())


def has_cupti():
    return bool(cuda.standin_has_cupti())
