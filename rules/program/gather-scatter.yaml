id: gather-scatter
summary: Message passing stores a row for each edge, where a sparse matrix multiplication would store none.
scope: program
cause: gather-scatter
order: 40
thresholds: {least_share: 0.1}
edit:
  calls: call_per_edge > 0
  becomes: {fusion: edges}
  sums:
    edges_ns: call_ns
    sparse_ns: call_edited_ns
when: edges_ns > least_share * step_gpu_ns
speedup: edit_speedup
doubt: 0.25
says: >-
  A row of {{ call_edge_width | count }} numbers is gathered for each of {{ call_edges | count }} edges, and then added up for
  {{ call_nodes | count }} nodes. That takes {{ edges_ns | time }}, {{ (edges_ns / step_gpu_ns) | share }} of the GPU's work. A
  sparse matrix multiplication would take about {{ sparse_ns | time }}.
fix:
  pytorch: >-
    Build the adjacency matrix once for each graph in CSR form, with a row for each target node and the edges' weights as its
    values, and write torch.sparse.mm(adjacency, x). In PyTorch Geometric, pass to_torch_csr_tensor(edge_index.flip(0),
    size=(n, n)) in place of edge_index, with any weights as its second argument. It merges duplicate edges, and GCNConv adds a
    second self-loop where there is one, so compare an output.
learn: [message-passing, gather-scatter]
tests:
  - name: a graph convolution
    facts: {launched_by_pytorch: 1}
    calls:
      - {kernel: gather_kernel, us: 1500, operator: 'aten::index_select', shapes: [[170000, 256], [2500000]]}
      - {kernel: elementwise_kernel, us: 1900, operator: 'aten::mul', shapes: [[2500000, 1], [2500000, 256]]}
      - {kernel: indexFuncLargeIndex, us: 2100, operator: 'aten::index_add_', shapes: [[170000, 256], [2500000], [2500000, 256]]}
    expect: warning
    says: each of 2.5M edges
    speedup: [2.5, 2.7]
  - name: a network on the edges needs their rows
    like: a graph convolution
    also: [{kernel: sgemm, us: 3000, operator: 'aten::mm', shapes: [[2500000, 256], [256, 256]]}]
    expect: silent
  - name: a message that is not linear
    like: a graph convolution
    also: [{kernel: elementwise_kernel, us: 900, operator: 'aten::relu', shapes: [[2500000, 256]]}]
    expect: silent
  - name: pooling gathers nothing
    like: a graph convolution
    calls: [{kernel: indexFuncLargeIndex, us: 2100, operator: 'aten::index_add_', shapes: [[170000, 256], [2500000], [2500000, 256]]}]
    expect: silent
  - {name: no calls, facts: {launched_by_pytorch: 1}, expect: unknown}
