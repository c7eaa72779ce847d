"""Fine-tunes BERT to classify sentences, as the Hugging Face course does without the Trainer."""

import time

import torch
from torch.utils.data import DataLoader
from transformers import BertConfig, BertForSequenceClassification, get_scheduler

torch.manual_seed(0)
sentences = [
    {"ids": torch.randint(1000, 30000, (int(n),)), "label": int(n) % 2} for n in torch.randint(20, 128, (32 * 120,))
]


def collate(rows):
    ids = torch.nn.utils.rnn.pad_sequence([row["ids"] for row in rows], batch_first=True)
    return {
        "input_ids": ids,
        "attention_mask": (ids != 0).long(),
        "labels": torch.tensor([row["label"] for row in rows]),
    }


loader = DataLoader(sentences, batch_size=32, shuffle=True, collate_fn=collate)
with torch.device("cuda"):
    model = BertForSequenceClassification(BertConfig(num_labels=2))
optimizer = torch.optim.AdamW(model.parameters(), lr=5e-5)
schedule = get_scheduler("linear", optimizer, num_warmup_steps=0, num_training_steps=len(loader))

model.train()
for step, batch in enumerate(loader):
    if step == 20:
        began = time.perf_counter()
    batch = {name: value.to("cuda") for name, value in batch.items()}
    loss = model(**batch).loss
    loss.backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    optimizer.step()
    schedule.step()
    optimizer.zero_grad()
    last = loss.item()
print(f"loss {last:.3f}, {(time.perf_counter() - began) * 1e3 / (len(loader) - 20):.2f} ms a step")
