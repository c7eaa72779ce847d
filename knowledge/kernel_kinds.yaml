# What a library's naming scheme says about a kernel. CuPy names a ufunc's kernel after its input and output types.
elementwise: '^cupy_\w+?__\w+$|\b(vectorized_|unrolled_)?elementwise_kernel<'
reduction: '^cupy_(cub_)?(nan)?(sum|prod|mean|var|max|min|argmax|argmin|any|all|count_nonzero)|\bnative::reduce_kernel<'
# Fills, and copies that keep the type, mostly come from inside a library's function, where the caller cannot fuse them.
plumbing: '^cupy_(copy__(\w+)_\2$|fill)|direct_copy|FillFunctor'
# What CuPy launches for roll, concatenate and an assignment to a slice.
plain_copy: '^cupy_(copy__(\w+)_\2|concatenate\w*)$'
# A single-precision input and a double result, real or complex, from anything but a copy, which astype() launches.
promotes: '^cupy_(?!copy)\w+?__\w*(float32|complex64)\w*_(float64|complex128)$'
float64: '^cupy_\w+?__\w*(float64|complex128)'
# API calls that make the host wait.
waits: 'Synchronize|^cu(da)?Memcpy(DtoH)?(_v\d+)?$'
