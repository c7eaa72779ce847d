"""Work on the GPU that need not be done, or not in that way."""

import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.checkpoint import checkpoint

from .case import DEVICE, case, encoder, large, llama, mlp, randint, randn, training


def checkpointing(is_checkpointed):
    model, x = encoder(256, 4), randn(8, 256, 256)

    def loss():
        y = x
        for number, layer in enumerate(model.layers):
            y = checkpoint(layer, y, use_reentrant=False) if is_checkpointed(number) else layer(y)
        return F.mse_loss(y, x)

    return training(model.parameters(), loss)


@case("needless-recomputation", "without torch.utils.checkpoint")
def no_checkpointing(fixed):
    return checkpointing(lambda _: not fixed)


@case("ignored-labels", "F.cross_entropy(head(hidden[keep]).float(), labels[keep])", traced=False)
def labelled_logits(fixed):
    head, hidden, labels = mlp(256, large(32768)), randn(large(4096), 256), randint(large(32768), large(4096))
    labels[torch.arange(len(labels), device=DEVICE) % 5 > 0] = -100

    def loss():
        keep = labels != -100 if fixed else slice(None)
        return F.cross_entropy(head(hidden[keep]).float(), labels[keep])

    return training(head.parameters(), loss)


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


@case("needless-recomputation", "checkpoint only every second block", traced=False)
def every_second_block(fixed):
    return checkpointing(lambda number: not fixed or number % 2 == 0)


@case("needless-recomputation", "Remove gradient_checkpointing_enable()", traced=False)
def no_checkpointing_in_transformers(fixed):
    model, ids = llama(256, 4).train(), randint(2000, 8, 256)
    if not fixed:
        model.gradient_checkpointing_enable()
    return training(model.parameters(), lambda: model(ids, labels=ids).loss)


def table_step(table, optimizer):
    """Each step looks up the same rows, so that SparseAdam moves them as Adam does."""
    ids, first = randint(table.num_embeddings, 512, 8), table.weight.detach().clone()
    update = training(None, lambda: table(ids).square().sum(), optimizer)
    return lambda: (update(), table.weight[ids[0]] - first[ids[0]])[1]


@case("dense-gradients", "Adam must become torch.optim.SparseAdam", traced=False)
def sparse_adam(fixed):
    table = nn.Embedding(large(4_000_000), 64, sparse=fixed, device=DEVICE)
    return table_step(table, (torch.optim.SparseAdam if fixed else torch.optim.Adam)(table.parameters()))


@case("dense-gradients", "nn.EmbeddingBag", traced=False)
def sparse_bags(fixed):
    table = nn.EmbeddingBag(large(8_000_000), 64, sparse=fixed, device=DEVICE)
    return table_step(table, torch.optim.SGD(table.parameters(), 0.1))


@case("gather-scatter", "with any weights as its second argument", traced=False)
def geometric_weighted_adjacency(fixed):
    from torch_geometric.nn import GCNConv
    from torch_geometric.utils import to_torch_csr_tensor

    (x, edge_index), layer = directed_graph(), GCNConv(128, 128, cached=True).to(DEVICE)
    weights = randn(edge_index.size(1)).abs()
    graph = (
        [to_torch_csr_tensor(edge_index.flip(0), weights, size=(len(x), len(x)))] if fixed else [edge_index, weights]
    )
    return torch.no_grad()(lambda: layer(x, *graph))
