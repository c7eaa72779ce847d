"""Loading batches. A step is a whole pass over the data, and its result shows that each sample came once."""

import io
import multiprocessing

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset, IterableDataset, TensorDataset, get_worker_info

from .case import DEVICE, ON_GPU, case, compute_for, encoder, large, mlp, randn, training

WIDTH, BATCH = 256, 16


def loader_case(words, **options):
    return case("data-loading", words, traced=False, **options)


def epoch(batches, width=WIDTH):
    model = mlp(width, 256, 8)
    update = training(model.parameters(), lambda x: model(x).square().mean())

    def step():
        seen = 0
        for batch in batches():
            x = batch.to(DEVICE, non_blocking=True)
            update(x)
            seen = seen + x.sum(0)
        return seen

    return step


class Decoded(Dataset):
    def __init__(self, batches, cost_s=0.0003):
        self.rows, self.cost_s = torch.rand(batches * BATCH, WIDTH), cost_s

    def __len__(self):
        return len(self.rows)

    def __getitem__(self, index):
        compute_for(self.cost_s)
        return self.rows[index]


def with_workers(data, workers):
    return DataLoader(data, BATCH, num_workers=workers, pin_memory=ON_GPU, persistent_workers=True)


@loader_case("in other processes: DataLoader(dataset, num_workers=")
def first_workers(fixed):
    data = Decoded(32)
    return epoch((with_workers(data, 4) if fixed else DataLoader(data, BATCH)).__iter__)


class Streamed(IterableDataset):
    def __init__(self):
        self.data = Decoded(32)

    def __iter__(self):
        worker = get_worker_info()
        first, stride = (worker.id, worker.num_workers) if worker else (0, 1)
        return (self.data[index] for index in range(first, len(self.data), stride))


@loader_case("an IterableDataset must split itself by get_worker_info()")
def split_stream(fixed):
    return epoch((with_workers(Streamed(), 4) if fixed else DataLoader(Streamed(), BATCH)).__iter__)


@loader_case("Raise num_workers", also=("towards the number of CPU cores", "and set persistent_workers=True"))
def more_workers(fixed):
    data = Decoded(48, cost_s=0.0006)
    return epoch((with_workers(data, 6) if fixed else DataLoader(data, BATCH, num_workers=2)).__iter__)


@loader_case("persistent_workers=True; more of them would not help", also=("Give the other loaders",))
def persistent_workers(fixed):
    return epoch(DataLoader(Decoded(16, cost_s=0), BATCH, num_workers=4, persistent_workers=fixed).__iter__)


@loader_case('for rows in torch.randperm(len(x), device="cuda").split(batch_size): x[rows]')
def indexed_on_the_gpu(fixed):
    x = randn(16 * 512 + 7, WIDTH)
    if fixed:
        return epoch(lambda: (x[rows] for rows in torch.randperm(len(x), device=DEVICE).split(512)))
    loader = DataLoader(TensorDataset(x), 512, shuffle=True)
    return epoch(lambda: (batch for (batch,) in loader))


@loader_case("Load its data once before the loop and keep it on the GPU")
def short_loader_kept(fixed):
    loader = DataLoader(Decoded(3), BATCH, num_workers=2)
    return epoch(([batch.to(DEVICE) for batch in loader] if fixed else loader).__iter__)


class Photos(Dataset):
    SIDE = 64

    def __init__(self, is_cheap):
        from PIL import Image

        self.is_cheap, self.file = is_cheap, io.BytesIO()
        colours = np.random.default_rng(0).integers(256, size=(12, 12, 3), dtype=np.uint8)
        Image.fromarray(colours).resize((768, 768)).save(self.file, "JPEG")

    def __len__(self):
        return 16 * BATCH

    def __getitem__(self, _):
        from PIL import Image

        image = Image.open(io.BytesIO(self.file.getvalue()))
        if self.is_cheap:
            image.draft("RGB", (self.SIDE, self.SIDE))
        pixels = torch.from_numpy(np.array(image.resize((self.SIDE, self.SIDE)))).flatten()
        return pixels if self.is_cheap else pixels / 255


@loader_case("decode JPEGs at reduced size (Image.draft)", also=("decode less",), tolerance=2e-2)
def drafted_photos(fixed):
    loader = with_workers(Photos(is_cheap=fixed), 2)
    return epoch(lambda: (batch.to(DEVICE) / 255 if fixed else batch for batch in loader), 3 * Photos.SIDE**2)


def fill(queue, seed):
    random = np.random.default_rng(seed)
    while True:
        compute_for(0.01)
        queue.put(random.random((BATCH, WIDTH), np.float32))


def filled_queue(processes):
    queue = multiprocessing.Queue(4 * processes)
    for seed in range(processes):
        multiprocessing.Process(target=fill, args=(queue, seed), daemon=True).start()
    return lambda: (torch.from_numpy(queue.get()) for _ in range(128))


@loader_case("two or three times as many of the processes that fill this queue", tolerance=None)
def more_processes_of_ones_own(fixed):
    return epoch(filled_queue(6 if fixed else 2))


@loader_case("prepare it once before the loop", tolerance=None)
def prepared_in_place_of_a_queue(fixed):
    batches = filled_queue(2)
    return epoch(list(batches()).__iter__ if fixed else batches)


@case("small-batch", "the number of processes that load it", tolerance=None, traced=False)
def doubled_batch_and_workers(fixed):
    size, workers, model = 2 * BATCH if fixed else BATCH, 4 if fixed else 2, encoder(WIDTH, 2)
    loader = DataLoader(Decoded(128, cost_s=0.0004), size, num_workers=workers, persistent_workers=True)
    update = training(model.parameters(), lambda x: model(x[:, None].to(DEVICE)).square().mean())
    return lambda: [update(batch) for batch in loader][-1]


@case("pageable-copies", "Pass pin_memory=True to the DataLoader", traced=False)
def pinned_loader(fixed):
    """The GPU needs about as long for a batch as its upload takes."""
    width, model = large(2**17), mlp(*[large(1024)] * 9)
    options = {"num_workers": 4, "persistent_workers": True, "pin_memory": fixed and ON_GPU}
    loader = DataLoader([torch.rand(width)] * 32 * BATCH, BATCH, **options)
    update = training(model.parameters(), lambda x: model(x.view(-1, large(1024))).square().mean())
    return lambda: [update(batch.to(DEVICE, non_blocking=fixed)) for batch in loader][-1]
