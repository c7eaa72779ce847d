"""Work on the GPU that need not be done, or not in that way."""

import math

import torch
import torch.nn.functional as F
from torch import nn
from torch.nn.attention.bias import causal_lower_right
from torch.utils.checkpoint import checkpoint

from .case import DEVICE, case, encoder, large, mlp, randint, randn, training


@case("needless-recomputation", "without torch.utils.checkpoint")
def no_checkpointing(fixed):
    model, x = encoder(256, 4), randn(8, 256, 256)

    def loss():
        y = x
        for layer in model.layers:
            y = layer(y) if fixed else checkpoint(layer, y, use_reentrant=False)
        return F.mse_loss(y, x)

    return training(model.parameters(), loss)


@case("ignored-labels", "F.cross_entropy(head(hidden[keep]).float(), labels[keep])", traced=False)
def labelled_logits(fixed):
    head, hidden, labels = mlp(256, large(32768)), randn(large(4096), 256), randint(large(32768), large(4096))
    labels[torch.arange(len(labels), device=DEVICE) % 5 > 0] = -100

    def loss():
        keep = labels != -100 if fixed else slice(None)
        return F.cross_entropy(head(hidden[keep]).float(), labels[keep])

    return training(head.parameters(), loss)


@case("padding", "only to its longest sequence", traced=False)
def less_padding(fixed):
    model, x = encoder(512, 2), randn(large(64), 512, 512)[:, : 128 if fixed else 512].contiguous()
    padding = (torch.arange(x.shape[1], device=DEVICE) >= 128).expand(x.shape[:2])
    return training(model.parameters(), lambda: F.mse_loss(model(x, src_key_padding_mask=padding)[:, :128], x[:, :128]))


@case("dense-gradients", "sparse=True")
def sparse_gradients(fixed):
    table, head = nn.Embedding(large(4_000_000), 64, sparse=fixed, device=DEVICE), mlp(64, 256, 1)
    ids = randint(table.num_embeddings, 4096)
    step = training(head.parameters(), lambda: head(table(ids)).square().mean())
    of_table = torch.optim.Adagrad(table.parameters(), 0.01, initial_accumulator_value=1e-6)

    def both():
        of_table.zero_grad()
        loss = step()
        of_table.step()
        return loss

    return both


def directed_graph():
    nodes = large(64000)
    pairs = randint(nodes * nodes, 15 * nodes).unique()
    edges = torch.stack([pairs // nodes, pairs % nodes])
    return randn(nodes, 128), edges[:, edges[0] != edges[1]]


@case("gather-scatter", "torch.sparse.mm(adjacency, x)")
def sparse_product(fixed):
    (x, (sources, targets)), layer = directed_graph(), mlp(128, 128)
    weights = randn(len(sources))
    adjacency = torch.sparse_coo_tensor(torch.stack([targets, sources]), weights, (len(x), len(x))).to_sparse_csr()

    def loss():
        if fixed:
            return torch.sparse.mm(adjacency, layer(x)).square().mean()
        return torch.zeros_like(x).index_add_(0, targets, layer(x)[sources] * weights[:, None]).square().mean()

    return training(layer.parameters(), loss)


@case("gather-scatter", "to_torch_csr_tensor(edge_index.flip(0), size=(n, n))")
def geometric_adjacency(fixed):
    from torch_geometric.nn import SAGEConv
    from torch_geometric.utils import to_torch_csr_tensor

    (x, edge_index), layers = directed_graph(), nn.ModuleList(SAGEConv(128, 128) for _ in range(2)).to(DEVICE)
    graph = to_torch_csr_tensor(edge_index.flip(0), size=(len(x), len(x))) if fixed else edge_index
    return training(layers.parameters(), lambda: layers[1](layers[0](x, graph).relu(), graph).square().mean())


def attention(fixed, queries, **options):
    q, k, v = (randn(4, 8, length, 64).bfloat16() for length in (queries, large(1024), large(1024)))
    hidden = torch.ones(queries, k.size(-2), device=DEVICE).tril(k.size(-2) - queries) == 0
    if fixed:
        return lambda: F.scaled_dot_product_attention(q, k, v, **options)
    return lambda: (q @ k.mT / math.sqrt(64)).masked_fill(hidden, -math.inf).softmax(-1) @ v


@case("unfused-attention", "is_causal=q.size(-2) == k.size(-2)", tolerance=2e-2)
def causal_attention(fixed):
    return attention(fixed, large(1024), is_causal=True)


@case("unfused-attention", "causal_lower_right(q.size(-2), k.size(-2))", tolerance=2e-2)
def attention_after_cache(fixed):
    return attention(fixed, large(512), attn_mask=causal_lower_right(large(512), large(1024)))


@case("unfused-attention", "need_weights=False", tolerance=2e-2)
def no_attention_weights(fixed):
    layer, x = nn.MultiheadAttention(512, 8).to(DEVICE).bfloat16(), randn(large(2048), 8, 512).bfloat16()
    return training(layer.parameters(), lambda: layer(x, x, x, need_weights=not fixed)[0].float().square().mean())


@case("unfused-attention", "repeat_interleave()")
def repeated_keys(fixed):
    q, k, v = (randn(4, heads, large(2048), 64) for heads in (8, 2, 2))
    if fixed:
        return lambda: F.scaled_dot_product_attention(q, k.repeat_interleave(4, 1), v.repeat_interleave(4, 1))
    return lambda: F.scaled_dot_product_attention(q, k, v, enable_gqa=True)


def wide_network():
    model, x = mlp(*[large(4096)] * 5), randn(32, large(4096))
    return model, lambda: model(x).float().square().mean()


@case("unfused-optimizer", "torch.optim.AdamW(params, fused=True)")
def fused_optimizer(fixed):
    model, loss = wide_network()
    return training(None, loss, torch.optim.AdamW(model.parameters(), 1e-6, fused=fixed or None))


@case("unfused-optimizer", "optimizer.step = torch.compile(optimizer.step)", compiles=True)
def compiled_optimizer(fixed):
    model, loss = wide_network()
    optimizer = torch.optim.RMSprop(model.parameters(), 1e-6)
    if fixed:
        optimizer.step = torch.compile(optimizer.step)
    return training(None, loss, optimizer)


@case("weight-casts", "call .to(torch.bfloat16)", tolerance=0)
def stored_casts(fixed):
    model, loss = wide_network()
    for layer in model if fixed else []:
        layer.to(torch.bfloat16)
    return torch.no_grad()(torch.autocast(DEVICE, torch.bfloat16)(loss))


@case("mixed-precision-off", "Call .float() on what goes into torch.fft", tolerance=2e-2)
def autocast_with_fft(fixed):
    model, x = mlp(*[large(2048)] * 4), randn(large(4096), large(2048))

    @torch.autocast(DEVICE, torch.bfloat16, enabled=fixed)
    def loss():
        return torch.fft.rfft(model(x).float()).abs().mean()

    return training(model.parameters(), loss)


@case("float64-work", "convert it there with .float()")
def single_precision(fixed):
    x = torch.from_numpy(torch.rand(large(2**25), dtype=torch.float64).numpy()).to(DEVICE)
    x = x.float() if fixed else x
    return lambda: x.sin().exp().mean()


@case("gradients-in-evaluation", "with torch.no_grad():", traced=False)
def no_gradients(fixed):
    model, x = encoder(128, 4).eval(), randn(16, 64, 128)

    def step():
        with torch.set_grad_enabled(not fixed):
            return model(x)

    return step


@case("repeated-work", "train on their stored outputs", traced=False)
def stored_features(fixed):
    backbone, head, x = encoder(512, 4).requires_grad_(False).eval(), mlp(512, 8), randn(large(64), 128, 512)
    with torch.no_grad():
        stored = backbone(x)
    return training(head.parameters(), lambda: head(stored if fixed else backbone(x)).square().mean())


@case("library-call", "a way to keep what does not change", traced=False)
def kept_factors(fixed):
    side = large(4096)
    matrix, right = randn(side, side) / side + torch.eye(side, device=DEVICE), randn(side, 8)
    factors = torch.linalg.lu_factor(matrix)
    return lambda: torch.linalg.lu_solve(*factors, right) if fixed else torch.linalg.solve(matrix, right)
