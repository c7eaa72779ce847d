"""Real runs of PyTorch scripts on the CPU. What runs is the diff, and each script checks that the edit reached it."""

import importlib.util
import re
import textwrap

import pytest
from trials import Scripts, written

from advisor.model.trial import Trial, TriedEdit
from advisor.trying.differences import compare
from advisor.trying.messages import StepLoop, TimedSteps
from advisor.trying.verdicts import assess

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="needs PyTorch, whose CPU build will do")


@pytest.fixture
def scripts(tmp_path, monkeypatch):
    return Scripts(tmp_path, monkeypatch)


def timed(outcome):
    assert isinstance(outcome, TimedSteps), outcome
    return outcome


def judged(plain, edited):
    compared = compare([plain], [timed(edited)])
    return assess(Trial(edits=[TriedEdit(experiment="patch", words="")], **compared._asdict()), 1.1)


def added_by(variant):
    assert variant.failed is None, variant.failed
    return [line[1:] for line in variant.diff.splitlines() if line.startswith("+") and not line.startswith("+++")]


def replaced(scripts, script, *pairs):
    for old, new in pairs:
        assert old in script
        script = script.replace(old, new)
    return {scripts.project / "app.py": textwrap.dedent(script).lstrip("\n").encode()}


TRAINING = '''"""Each line is in a form that an earlier way of writing diffs got wrong."""
import gc, os, pickle
import torch
from torch import nn
from torch.utils.checkpoint import checkpoint

torch.backends.cuda.matmul.allow_tf32 = False
torch.autograd.set_detect_anomaly(True)
seen = {}


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv, self.head = nn.Conv2d(3, 8, 3), nn.Linear(8, 4)

    def forward(self, x):
        hidden = checkpoint(self.conv, x, use_reentrant=False)
        seen.update(type=hidden.dtype, last=hidden.is_contiguous(memory_format=torch.channels_last))
        return {"logits": self.head(hidden.relu().mean((2, 3)))}


class Noisy(torch.utils.data.TensorDataset):
    def __getitem__(self, index):
        image, label = super().__getitem__(index)
        return image + torch.randn_like(image), label


def train(net):
    for step, (x, y) in enumerate(loader):  # steps
        optimizer.zero_grad()
        output = net(
            x,
        )
        nn.functional.cross_entropy(output["logits"], y).backward()
        reached = [
            torch.backends.cuda.matmul.allow_tf32,
            seen["type"] == torch.bfloat16,
            seen["last"],
            optimizer.defaults["fused"],
            loader.num_workers == 1,
            torch.backends.cudnn.benchmark,
            not torch.is_anomaly_enabled(),
        ]
        assert all(reached) if os.environ.get("EDITED") else not any(reached), reached
        pickle.dumps(net.conv)
        torch.save(net.state_dict(), "best.pt")
        optimizer.step()
        if step % 100 == 0:
            gc.collect()


model = Net()
options = {"num_workers": 0, "shuffle": True}
loader = torch.utils.data.DataLoader(Noisy(torch.randn(400, 3, 8, 8), torch.randint(4, (400,))), 4, **options)
optimizer = torch.optim.AdamW(model.parameters(), (1e-2), foreach=True)
for epoch in range(100):
    train(model)
'''
EDITS = {
    "tf32": ["torch.backends.cuda.matmul.allow_tf32 = True"],
    "autocast": ['        with torch.autocast("cpu", torch.bfloat16):', "            output = net("],
    "channels-last": ["model.to(memory_format=torch.channels_last)"],
    "fused-optimizer": ["optimizer = torch.optim.AdamW(model.parameters(), (1e-2), foreach=None, fused=True)"],
    "loader-workers=1": [', 4, **options | {"num_workers": 1, "persistent_workers": True})'],
    "cudnn-benchmark": ["torch.backends.cudnn.benchmark = True"],
    "checkpointing-off": ["        hidden = self.conv(x)"],
    "no-anomaly-detection": [],
    "no-clean-up": ["            pass"],
    "frozen-garbage": ["    gc.freeze()"],
}


def test_training_with_every_edit_keeps_its_results_and_its_checkpoint(scripts, monkeypatch):
    (scripts.project / "best.pt").write_text("trained")
    plain = timed(scripts.steps(TRAINING))
    assert (plain.loop.name, plain.units, plain.unit, plain.updates) == ("train", 4, "sample", 1)
    for name, lines in EDITS.items():
        added = added_by(written(plain.survey, name))
        assert all(got.endswith(line) for got, line in zip(added[: len(lines)], lines, strict=True)), added
    for name in ("no-gradients", "sparse-gradients"):
        assert written(plain.survey, name).failed.failure == "not-applicable"

    monkeypatch.setenv("EDITED", "1")
    edited = scripts.steps(TRAINING, written(plain.survey, *EDITS).files)
    report = judged(plain, edited)
    assert report.results == "close" and report.difference.edited < 0.03 and report.work is None
    assert report.compared == ["loss", "later losses", "gradients", "updates", "half-precision outputs"]
    assert [(scripts.project / name).read_text() for name in ("best.pt", "app.py")] == ["trained", TRAINING]


def test_autocast_leaves_out_a_backward_pass_on_the_models_line(scripts):
    script = """
        import torch
        model, loss = torch.nn.Linear(4, 1), torch.nn.MSELoss()
        optimizer = torch.optim.SGD(model.parameters())
        while True:  # steps
            (loss(model(torch.ones(2, 4)), torch.ones(2, 1)) / 2).backward()
            model(torch.ones(4)).backward()
            optimizer.step()
    """
    plain = timed(scripts.steps(script))
    variant = written(plain.survey, "autocast")
    assert added_by(variant)[-3:] == [
        '    with torch.autocast("cpu", torch.bfloat16):',
        "        step_loss = model(torch.ones(4)).float()",
        "    step_loss.backward()",
    ]
    assert judged(plain, scripts.steps(script, variant.files)).results == "close"


def test_debugging_and_tuning_switches_are_turned_off_where_they_are_set(scripts):
    switches = 'os.environ["CUDA_LAUNCH_BLOCKING"] = "1"\ntorch.backends.cudnn.benchmark = True\n'
    plain = timed(scripts.steps(f"import os, torch\n{switches}{REPLAYED}"))
    assert added_by(written(plain.survey, "no-launch-blocking", "no-cudnn-benchmark")) == [
        'os.environ["CUDA_LAUNCH_BLOCKING"] = "0"',
        "torch.backends.cudnn.benchmark = False",
    ]


ACCUMULATING = """
import copy, torch
model = torch.nn.Sequential(torch.nn.Linear(16, 32), torch.nn.Tanh(), torch.nn.Linear(32, 1))
average, optimizer = copy.deepcopy(model).requires_grad_(False), torch.optim.SGD(model.parameters(), 1e-4)
data, BATCH, MICRO = torch.randn(64, 16, 16), 8, 2
for step in range(10**9):  # steps
    for x in data[step % 64, :BATCH].split(MICRO):
        ((model(x) - 1).square().mean() * MICRO / BATCH).backward()
    optimizer.step()
    optimizer.zero_grad()
    with torch.no_grad():
        for old, new in zip(average.parameters(), model.parameters()):
            old.lerp_(new, 0.5)
"""


def test_an_edit_to_training_is_judged_by_more_than_its_loss(scripts):
    plain = timed(scripts.steps(ACCUMULATING))

    def report_of(old, new):
        return judged(plain, scripts.steps(ACCUMULATING, replaced(scripts, ACCUMULATING, (old, new))))

    merged = report_of("8, 2", "8, 8")
    assert (merged.results, merged.work) == ("same", None)
    larger = report_of("8, 2", "16, 16")
    assert (larger.results, larger.work.factor, larger.gains) == ("other-batch", 2, False)
    stale = report_of("old.lerp_(new, 0.5)", "old.lerp(new, 0.5)")
    assert (stale.verdict, stale.difference.where) == ("wrong-results", "the weights of average")
    assert report_of("optimizer.step()", "pass").results == "unchecked"


REPLAYED = """
import torch
model, data = torch.nn.Linear(16, 4), torch.randn(64, 8, 16)
optimizer = torch.optim.SGD(model.parameters(), 1e-2)
for step in range(10**9):  # steps
    optimizer.zero_grad()
    model(data[step % 64]).square().mean().backward()
    optimizer.step()
"""
# As in a graph's replay, these updates are not counted.
UNSEEN = "torch.compiler.is_compiling = lambda: step >= 3; optimizer.step(); torch.compiler.is_compiling = bool"


def test_updates_that_no_hook_sees_are_checked_by_the_weights(scripts):
    plain = timed(scripts.steps(REPLAYED))
    right = replaced(scripts, REPLAYED, ("optimizer.step()", UNSEEN))
    report = judged(plain, scripts.steps(REPLAYED, right))
    assert (report.results, report.compared) == ("same", ["moves"])
    stale_input = replaced(scripts, REPLAYED, ("optimizer.step()", UNSEEN), ("step % 64", "min(step, 2)"))
    assert judged(plain, scripts.steps(REPLAYED, stale_input)).results == "unchecked"


def test_passes_inside_a_closure_are_compared_like_any_others(scripts):
    passes = "model(data[step % 64]).square().mean().backward()"
    inside = replaced(
        scripts, REPLAYED, (f"{passes}\n    optimizer.step()", f"optimizer.step(closure=lambda: {passes})")
    )
    report = judged(timed(scripts.steps(REPLAYED)), scripts.steps(REPLAYED, inside))
    assert report.results == "same" and "gradients" in report.compared


TRAINER = """
import torch, transformers
class Net(torch.nn.Linear):
    def forward(self, x):
        return {"loss": super().forward(x).square().mean()}
options = transformers.TrainingArguments(
    "out", per_device_train_batch_size=2, gradient_accumulation_steps=4, max_grad_norm=0, learning_rate=1e-3
)
transformers.Trainer(Net(16, 4), options, train_dataset=[{"x": x} for x in torch.randn(8000, 16)]).train()
"""
LIGHTNING = """
import lightning, torch
class Net(lightning.LightningModule):
    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Linear(16, 4)
    def training_step(self, x):
        return self.layer(x).square().mean()
    def configure_optimizers(self):
        return torch.optim.Adam(self.parameters())
loader = torch.utils.data.DataLoader(torch.randn(8000, 16), batch_size=2)
lightning.Trainer(max_epochs=9, accumulate_grad_batches=4, logger=False).fit(Net(), loader)
"""


@pytest.mark.parametrize(("library", "script"), [("transformers", TRAINER), ("lightning", LIGHTNING)], ids=["hf", "pl"])
def test_a_trainers_micro_batches_are_merged_with_the_same_updates(scripts, library, script):
    if not importlib.util.find_spec(library):
        pytest.skip(f"needs {library}")
    plain = timed(scripts.steps(script, loop=StepLoop()))
    assert written(plain.survey, "merged-batches=3").failed.failure == "not-applicable"
    variant = written(plain.survey, "merged-batches=4")
    assert "batch_size=8" in variant.diff and re.search(r"accumul\w+=1\b", variant.diff)
    report = judged(plain, scripts.steps(script, variant.files, loop=plain.loop))
    assert (report.results, report.work) == ("same", None) and "gradients" in report.compared


LIBRARY = """
import time
def fit(model, optimizer, batch, parts):
    time.sleep(0.6)
    while True:
        time.sleep(0.02)  # loading
        for part in range(parts):
            model(batch).sum().backward()
            if part == parts - 1:
                optimizer.step()
"""


@pytest.mark.parametrize("parts", [1, 4])
def test_a_trainers_step_holds_its_loading_and_all_its_micro_batches(scripts, tmp_path, monkeypatch, parts):
    (tmp_path / "site-packages").mkdir()
    (tmp_path / "site-packages/trainer.py").write_text(LIBRARY)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site-packages"), prepend=":")
    script = f"""
        import torch, trainer
        model = torch.nn.Linear(4, 4)
        trainer.fit(model, torch.optim.SGD(model.parameters()), torch.ones(2, 4), {parts})
    """
    outcome = timed(scripts.steps(script, loop=StepLoop("train")))
    assert outcome.updates == 1 and outcome.step_ns >= 20e6


INFERENCE = """
import torch
class Net(torch.nn.Conv2d):
    def forward(self, x):
        y = super().forward(x)
        return {{"scores": {scores}, "best": y.argmax(1)}}
model = Net(3, 8, 3).eval()
loader = torch.utils.data.DataLoader(torch.randn(4000, 3, 8, 8), batch_size=2)
for x in loader:  # steps
    answer = model(x)
"""


def test_inference_gains_a_larger_batch_and_no_gradients_with_the_same_outputs(scripts):
    script = INFERENCE.format(scores="y")
    plain = timed(scripts.steps(script))
    variant = written(plain.survey, "larger-batch=4", "no-gradients", "channels-last")
    assert "batch_size=8" in variant.diff and "with torch.no_grad():" in variant.diff
    report = judged(plain, scripts.steps(script, variant.files))
    assert (report.results, report.compared, report.work.factor) == ("same", ["outputs"], 4)


def test_a_models_outputs_show_an_edit_that_breaks_it(scripts):
    script = INFERENCE.format(scores="y.as_strided((y.numel(),), (1,))")
    plain = timed(scripts.steps(script))
    assert judged(plain, scripts.steps(script, written(plain.survey, "channels-last").files)).results == "different"


PADDED = """
import torch
class Net(torch.nn.Embedding):
    def forward(self, input_ids, attention_mask):
        return (super().forward(input_ids) * attention_mask[..., None]).sum(1)
model, ids = Net(100_000, 4), torch.randint(100, (8, 64))
optimizer, mask = torch.optim.Adagrad(model.parameters()), (torch.arange(64) < 16).expand(8, 64)
table = torch.nn.Embedding(100_000, 4)
while True:  # steps
    model(input_ids=ids, attention_mask=mask).square().mean().backward()
    optimizer.step()
"""


def test_dropping_the_padding_is_no_less_work(scripts):
    plain = timed(scripts.steps(PADDED))
    edited = scripts.steps(PADDED, replaced(scripts, PADDED, ("=ids,", "=ids[:, :16],"), ("=mask)", "=mask[:, :16])")))
    assert (plain.units, edited.units) == (512, 128)
    compared = compare([plain], [edited])
    assert (compared.work, compared.edited_ns) == (None, [edited.step_ns]) and judged(plain, edited).results == "same"
    assert added_by(written(plain.survey, "sparse-gradients")) == [
        "table = torch.nn.Embedding(100_000, 4, sparse=True)"
    ]


def test_only_a_loaders_batches_are_uploaded_without_waiting(scripts):
    """The meta device stands in for the GPU."""
    script = """
        import numpy, torch
        class Stream(torch.utils.data.IterableDataset):
            def __iter__(self):
                return iter(torch.rand(100, 4))
        frames, shared = torch.rand(2, 100_000), torch.from_numpy(numpy.ones(100_000))
        for step, batch in enumerate(torch.utils.data.DataLoader(Stream())):  # steps
            batch.to("meta")
            frames[step % 2].to("meta"), shared.to("meta"), torch.rand(100_000).to("meta")
    """
    survey = timed(scripts.steps(script)).survey
    assert added_by(written(survey, "pinned-copies")) == [
        "frames = frames.pin_memory()",
        "for step, batch in enumerate(torch.utils.data.DataLoader(Stream(), pin_memory=True)):  # steps",
        '    batch.to("meta", non_blocking=True)',
    ]
    assert written(survey, "loader-workers=2").failed.failure == "not-applicable"


def test_timing_breaks_no_graph_of_the_scripts_own(scripts):
    script = """
        import torch
        model = torch.nn.Linear(4, 4)
        def forward(x):
            return model(x.to("cpu")).relu()
        compiled = torch.compile(forward, backend="eager", fullgraph=True)
        optimizer = torch.optim.SGD(model.parameters(), 0.1)
        while True:
            compiled(torch.ones(4)).sum().backward()
            optimizer.step()
    """
    assert timed(scripts.steps(script, loop=StepLoop("train"))).updates == 1


def test_compiling_reaches_each_model_and_keeps_its_keys(scripts):
    script = """
        import os, torch
        graphs, plain = [], torch.compile
        torch.compile = lambda call, mode: plain(call, backend=lambda graph, _: graphs.append(mode) or graph)
        class Own(torch.nn.Linear):
            def forward(self, x):
                return super().forward(x).relu()
        stack, own = torch.nn.Sequential(torch.nn.Linear(4, 4), torch.nn.ReLU()), Own(4, 4)
        while True:  # steps
            result = own(stack(torch.ones(2, 4)))
            assert graphs == ["reduce-overhead"] * len(os.environ.get("EDITED", "")), graphs
            assert list(stack.state_dict()) == ["0.weight", "0.bias"]
    """
    plain = timed(scripts.steps(script))
    variant = written(plain.survey, "compile-graphs")
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setenv("EDITED", "xx")
        assert judged(plain, scripts.steps(script, variant.files)).results == "same"
