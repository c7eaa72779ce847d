"""The fixes as they are worded for the Hugging Face Trainer and for Lightning, run by those libraries' own loops."""

import queue
import tempfile
import threading
import time

import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.checkpoint import checkpoint
from torch.utils.data import DataLoader, Dataset

from .case import DEVICE, ON_GPU, case, encoder, large, mlp
from .compiled import Gated


def stepped(fit, model, updates):
    """Runs fit(after_update) in a thread, for so many updates a step. A step's result is how far a weight has moved."""
    results, resume, made = queue.Queue(), threading.Semaphore(0), 0
    weight = next(weight for weight in model.parameters() if weight.dim() == 2)
    first = weight.detach().clone()

    def after_update():
        nonlocal made
        made += 1
        if made % updates:
            return
        # Lightning sets these for the whole process, where the other version runs too.
        benchmark, detects_anomalies = torch.backends.cudnn.benchmark, torch.is_anomaly_enabled()
        torch.set_anomaly_enabled(False)
        results.put(weight.detach()[:8] - first[:8])
        resume.acquire()
        torch.backends.cudnn.benchmark = benchmark
        torch.set_anomaly_enabled(detects_anomalies)

    def run():
        resume.acquire()
        try:
            fit(after_update)
        finally:
            results.put(None)

    def step():
        resume.release()
        if (result := results.get()) is None:
            raise RuntimeError("The training loop has ended.")
        return result

    threading.Thread(target=run, daemon=True).start()
    return step


class Samples(Dataset):
    def __init__(self, *shape, load_s=0):
        self.rows, self.load_s = torch.randn(64, *shape), load_s

    def __len__(self):
        return 100_000

    def __getitem__(self, index):
        if self.load_s:
            time.sleep(self.load_s)
        return {"x": self.rows[index % 64]}


class WithLoss(nn.Module):
    def __init__(self, network):
        super().__init__()
        self.network, self.checkpoints = network, False

    def gradient_checkpointing_enable(self, *_, **__):
        self.checkpoints = True

    def forward(self, x):
        y = checkpoint(self.network, x, use_reentrant=False) if self.checkpoints else self.network(x)
        return {"loss": (y.float() - y.detach().roll(1, -1)).square().mean()}


def trainer_step(model, data, batch, updates=3, collator=None, loss=None, report=None, **options):
    from transformers import Trainer, TrainerCallback, TrainingArguments

    def fit(after_update):
        class Stepping(TrainerCallback):
            def on_step_end(self, *_, **__):
                after_update()

            def on_log(self, *_, **__):
                if report:
                    report()

        class OwnLoss(Trainer):
            def compute_loss(self, model, inputs, **_):
                return loss(model, **inputs)

        with tempfile.TemporaryDirectory() as folder:
            usual = {"optim": "sgd", "learning_rate": 0.1, "lr_scheduler_type": "constant", "save_total_limit": 1}
            usual |= {"per_device_train_batch_size": batch, "disable_tqdm": True, "use_cpu": not ON_GPU}
            arguments = TrainingArguments(folder, **usual | options)
            (OwnLoss if loss else Trainer)(model, arguments, collator, data, callbacks=[Stepping()]).train()

    return stepped(fit, model, updates)


def small(**options):
    return {"model": WithLoss(encoder(128, 2)), "data": Samples(64, 128), "batch": 8} | options


def wide(**options):
    network = nn.Sequential(mlp(8, large(1024)), encoder(large(1024), 2))
    return {"model": WithLoss(network), "data": Samples(large(1024), 8), "batch": 8} | options


def trainer_case(rule, words, **options):
    return case(rule, words, **{"traced": False, "tolerance": 1e-2} | options)


@trainer_case("data-loading", "dataloader_persistent_workers=True", tolerance=None)
def trainer_workers(fixed):
    options = {"dataloader_num_workers": 4, "dataloader_persistent_workers": True} if fixed else {}
    return trainer_step(**small(data=Samples(64, 128, load_s=0.002)), updates=16, **options)


@trainer_case("mixed-precision-off", "=True in the TrainingArguments", tolerance=5e-2)
def trainer_bf16(fixed):
    return trainer_step(**wide(), bf16=fixed)


@trainer_case("micro-batches", "gradient_accumulation_steps=1")
def trainer_merged_batches(fixed):
    return trainer_step(**small(batch=32 if fixed else 8), gradient_accumulation_steps=1 if fixed else 4)


@trainer_case("needless-recomputation", "gradient_checkpointing=False")
def trainer_no_checkpointing(fixed):
    return trainer_step(**wide(), gradient_checkpointing=not fixed)


@trainer_case("unfused-optimizer", 'optim="adamw_torch_fused"')
def trainer_fused_optimizer(fixed):
    model, optimizer = WithLoss(mlp(*[large(4096)] * 9)), "adamw_torch_fused" if fixed else "adamw_torch"
    return trainer_step(model, Samples(large(4096)), 8, optim=optimizer, learning_rate=1e-6)


@trainer_case("tiny-launches", 'torch_compile_mode="reduce-overhead"', compiles=True)
def trainer_graph(fixed):
    options = {"torch_compile": True, "torch_compile_mode": "reduce-overhead"} if fixed else {}
    return trainer_step(**small(), **options)


@trainer_case("elementwise-chain", "torch_compile=True", compiles=True)
def trainer_fusion(fixed):
    model = WithLoss(nn.Sequential(mlp(32, large(4096)), Gated()))
    return trainer_step(model, Samples(large(2048), 32), 8, torch_compile=fixed, learning_rate=1e-3)


@trainer_case("sync-in-loop", 'logging_nan_inf_filter=False and accelerator_config={"non_blocking": True}')
def trainer_without_waits(fixed):
    options = {"logging_nan_inf_filter": False, "accelerator_config": {"non_blocking": True}} if fixed else {}
    model = WithLoss(mlp(8, *[large(1024)] * 8))
    return trainer_step(model, Samples(256, 8), 16, updates=10, logging_steps=500 if fixed else 1, **options)


@trainer_case("pageable-copies", "dataloader_pin_memory=True")
def trainer_pinned(fixed):
    options = {"dataloader_pin_memory": fixed, "accelerator_config": {"non_blocking": fixed}}
    model, data = WithLoss(mlp(large(4096), 512, 8)), Samples(128, large(4096))
    return trainer_step(model, data, 16, updates=12, dataloader_num_workers=4, **options)


@trainer_case("blocking-save", "save_steps")
def trainer_rare_saves(fixed):
    return trainer_step(**small(), updates=20, save_steps=20 if fixed else 2)


@trainer_case("host-work", "logging_steps")
def trainer_rare_logs(fixed):
    options = small(updates=10, logging_steps=10 if fixed else 1)
    weights = list(options["model"].parameters())
    return trainer_step(**options, report=lambda: [weight.detach().cpu().histc() for weight in weights])


@trainer_case("small-batch", "per_device_train_batch_size", tolerance=None, work=2)
def trainer_doubled_batch(fixed):
    return trainer_step(**small(batch=16 if fixed else 8))


@trainer_case("mixed-precision-off", "=True in the TrainingArguments", tolerance=5e-2)
def trainer_fp16(fixed):
    return trainer_step(**wide(), fp16=fixed)


def language_model(vocabulary):
    from transformers import LlamaConfig, LlamaForCausalLM

    sizes = {"hidden_size": large(512), "intermediate_size": large(2048), "num_hidden_layers": 2}
    return LlamaForCausalLM(LlamaConfig(vocab_size=vocabulary, num_attention_heads=2, **sizes)).to(DEVICE)


def padded(samples):
    ids = nn.utils.rnn.pad_sequence([sample["input_ids"] for sample in samples], batch_first=True)
    return {"input_ids": ids, "labels": ids.masked_fill(ids == 0, -100)}


# The first batches of a group are its longest, so a step is as long as a group: 50 batches.
@trainer_case("padding", 'train_sampling_strategy="group_by_length"', tolerance=None)
def trainer_similar_lengths(fixed):
    lengths = torch.empty(16 * 200).exponential_(1 / large(128)).clamp(4, 1024).int().tolist()
    data = [{"input_ids": torch.randint(1, 512, (length,))} for length in lengths]
    options = {"train_sampling_strategy": "group_by_length"} if fixed else {}
    return trainer_step(language_model(512), data, 16, updates=50, collator=padded, num_train_epochs=99, **options)


@trainer_case("ignored-labels", "in the Trainer's compute_loss()")
def trainer_labelled_logits(fixed):
    ids = torch.randint(large(32768), (64, large(512)))
    labels = ids.masked_fill(torch.arange(large(512)) < 0.8 * large(512), -100)
    data = [{"input_ids": ids[row], "labels": labels[row]} for row in range(64)] * 100

    def loss(model, input_ids, labels):
        hidden, labels = model.model(input_ids).last_hidden_state[:, :-1], labels[:, 1:]
        keep = labels != -100
        return F.cross_entropy(model.lm_head(hidden[keep]).float(), labels[keep])

    return trainer_step(language_model(large(32768)), data, 8, loss=loss if fixed else None)


@trainer_case("small-inference-batch", "per_device_eval_batch_size")
def trainer_larger_evaluation(fixed):
    from transformers import Trainer, TrainingArguments

    arguments = TrainingArguments(
        tempfile.gettempdir(), per_device_eval_batch_size=32 if fixed else 8, disable_tqdm=True
    )
    trainer, data = (
        Trainer(language_model(512), arguments),
        [{"input_ids": ids} for ids in torch.randint(512, (128, 32))],
    )
    trainer.data_collator = padded
    return lambda: trainer.evaluate(data)["eval_loss"]


def lightning_step(model, data, batch, updates=3, save_every=None, shows_loss=False, **options):
    import lightning
    from lightning.pytorch.callbacks import ModelCheckpoint

    def fit(after_update):
        class Module(lightning.LightningModule):
            def __init__(self):
                super().__init__()
                self.model = model

            def training_step(self, batch):
                loss = self.model(batch["x"])["loss"]
                self.log("loss", loss, prog_bar=shows_loss, batch_size=1)
                return loss

            def on_train_batch_end(self, _, __, number):
                if (number + 1) % self.trainer.accumulate_grad_batches == 0:
                    after_update()

            def configure_optimizers(self):
                return torch.optim.SGD(self.parameters(), 0.1)

        with tempfile.TemporaryDirectory() as folder:
            saving = ModelCheckpoint(every_n_train_steps=save_every)
            trainer = lightning.Trainer(default_root_dir=folder, callbacks=[saving], max_epochs=1, **options)
            trainer.fit(Module(), DataLoader(data, batch, pin_memory=ON_GPU))

    return stepped(fit, model, updates)


@trainer_case("mixed-precision-off", '-mixed" to the Trainer', tolerance=5e-2)
def lightning_bf16(fixed):
    return lightning_step(**wide(), precision="bf16-mixed" if fixed else None)


@trainer_case("mixed-precision-off", '-mixed" to the Trainer', tolerance=5e-2)
def lightning_fp16(fixed):
    return lightning_step(**wide(), precision="16-mixed" if fixed else None)


@trainer_case("small-batch", "the DataLoader's batch_size", tolerance=None, work=2)
def lightning_doubled_batch(fixed):
    return lightning_step(**small(batch=16 if fixed else 8))


@trainer_case("micro-batches", "accumulate_grad_batches=1")
def lightning_merged_batches(fixed):
    return lightning_step(**small(batch=32 if fixed else 8), accumulate_grad_batches=1 if fixed else 4)


@trainer_case("anomaly-detection", "detect_anomaly=True from the Trainer")
def lightning_no_anomaly_detection(fixed):
    return lightning_step(**small(), detect_anomaly=not fixed)


@trainer_case("blocking-save", "ModelCheckpoint(every_n_train_steps=...)")
def lightning_rare_saves(fixed):
    return lightning_step(**small(), updates=20, save_every=20 if fixed else 2)


@trainer_case("host-work", "log_every_n_steps")
def lightning_rare_logs(fixed):
    return lightning_step(**small(), updates=10, log_every_n_steps=10 if fixed else 1)


@trainer_case("sync-in-loop", "prog_bar=True reads its value in every step")
def lightning_no_loss_in_the_bar(fixed):
    return lightning_step(WithLoss(mlp(8, *[large(1024)] * 8)), Samples(256, 8), 16, updates=10, shows_loss=not fixed)


@trainer_case("tiny-launches", "for the network inside your LightningModule", compiles=True)
def lightning_graph(fixed):
    network = encoder(128, 2)
    return lightning_step(**small(model=WithLoss(torch.compile(network, mode="reduce-overhead") if fixed else network)))


class Growing(nn.Module):
    def __init__(self, first):
        super().__init__()
        self.head, self.convolution, self.length = mlp(64, 8), nn.Conv1d(64, 64, 5), first

    def forward(self, x):
        self.length += 2
        return self.head(self.convolution(x[..., : self.length].contiguous())[..., :100].mT)


@trainer_case("repeated-autotuning", "pass benchmark=False to the Trainer")
def lightning_no_search(fixed):
    return lightning_step(WithLoss(Growing(1001 if fixed else 1000)), Samples(64, 2000), 4, 1, benchmark=not fixed)
