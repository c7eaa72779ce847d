"""Gray-Scott reaction and diffusion on a periodic grid."""

import time

import cupy as cp

N, STEPS = 2048, 2000
DU, DV, FEED, KILL = 0.16, 0.08, 0.035, 0.065


def laplacian(z):
    return cp.roll(z, 1, 0) + cp.roll(z, -1, 0) + cp.roll(z, 1, 1) + cp.roll(z, -1, 1) - 4 * z


cp.random.seed(0)
u, v = cp.ones((N, N)), cp.zeros((N, N))
u[900:1100, 900:1100], v[900:1100, 900:1100] = 0.5, 0.25
v += 0.01 * cp.random.rand(N, N)

for step in range(STEPS):
    if step == 100:
        cp.cuda.Device().synchronize()
        began = time.perf_counter()
    reaction = u * v * v
    u += DU * laplacian(u) - reaction + FEED * (1 - u)
    v += DV * laplacian(v) + reaction - (FEED + KILL) * v
mean = float(v.mean())
print(f"mean {mean:.6f}, {(time.perf_counter() - began) * 1e3 / (STEPS - 100):.3f} ms a step")
