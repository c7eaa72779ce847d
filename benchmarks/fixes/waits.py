"""Lines at which the host waits for the GPU."""

import torch

from .case import DEVICE, case, large, mlp, randn


def between_passes(work):
    """The GPU needs about as long for each pass as the host, so a wait between them costs time."""
    model, x = mlp(*[large(1024)] * 9), randn(512, large(1024))

    @torch.no_grad()
    def step():
        return sum(work(model(x)) for _ in range(4))

    return step


@case("sync-in-loop", "non_blocking=True")
def upload_without_wait(fixed):
    scale = torch.rand(1)
    return between_passes(lambda y: y * scale.to(DEVICE, non_blocking=fixed))


@case("sync-in-loop", "torch.where(mask, x, 0).sum() / mask.sum()")
def masked_mean(fixed):
    return between_passes(lambda y: torch.where(y > 0, y, 0).sum() / (y > 0).sum() if fixed else y[y > 0].mean())


@case("sync-in-loop", "cholesky_ex()")
def unchecked_factorisation(fixed):
    factorise = (lambda a: torch.linalg.cholesky_ex(a).L) if fixed else torch.linalg.cholesky
    identity = torch.eye(8, device=DEVICE)
    return between_passes(lambda y: factorise(y[:8] @ y[:8].T + identity))


@case("sync-in-loop", ".tolist()")
def values_read_at_once(fixed):
    model, x = mlp(32, 128, 1), randn(128, 32)
    return torch.no_grad()(lambda: model(x)[:, 0].tolist() if fixed else [y.item() for y in model(x)[:, 0]])


@case("sync-in-loop", "Pass validate_args=False to torch.distributions")
def unvalidated_distribution(fixed):
    validates = False if fixed else None
    return between_passes(lambda y: torch.distributions.Normal(y, y.exp(), validate_args=validates).log_prob(y).mean())


@case("sync-in-loop", "Keep results on the GPU, as in total += loss.detach()")
def total_on_the_gpu(fixed):
    return between_passes(lambda y: y.square().mean().detach() if fixed else y.square().mean().item())


@case("sync-in-loop", "inv_ex(), solve_ex()", traced=False)
def unchecked_solution(fixed):
    identity = torch.eye(8, device=DEVICE)

    def solved(y):
        matrix = y[:8] @ y[:8].T + identity
        if fixed:
            return torch.linalg.solve_ex(matrix, torch.linalg.inv_ex(matrix).inverse).result
        return torch.linalg.solve(matrix, torch.linalg.inv(matrix))

    return between_passes(solved)
