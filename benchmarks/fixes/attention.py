"""Attention, and the cache of its keys."""

import math

import torch
import torch.nn.functional as F
from torch import nn
from torch.nn.attention.bias import causal_lower_right

from .case import DEVICE, case, large, llama, randint, randn, training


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


@case("uncached-decoding", "use_cache=True")
def cached_keys(fixed):
    model, prompt = llama(large(1024), 2), 1 + randint(2000, 16, large(512))
    return lambda: model.generate(prompt, max_new_tokens=6, do_sample=False, use_cache=fixed)


@case("unfused-attention", "One query sees every earlier key", tolerance=2e-2, traced=False)
def attention_of_one_query(fixed):
    return attention(fixed, 1)


@case("unfused-attention", 'True in a boolean attn_mask means "attend"', tolerance=2e-2, traced=False)
def attention_with_a_mask(fixed):
    side = large(1024)
    return attention(fixed, side, attn_mask=torch.ones(side, side, dtype=torch.bool, device=DEVICE).tril())


@case("unfused-attention", "Give it 4-D inputs of one type", tolerance=2e-2, traced=False)
def attention_in_four_dimensions(fixed):
    q, k, v = randn(3, 32, large(1024), 64).bfloat16()
    if fixed:
        return lambda: F.scaled_dot_product_attention(q[None], k[None], v[None])[0]
    return lambda: F.scaled_dot_product_attention(q, k, v)


@case("unfused-attention", 'attn_implementation="sdpa"', tolerance=2e-2, traced=False)
def attention_in_transformers(fixed):
    model = llama(256, 2, attn_implementation="sdpa" if fixed else "eager").bfloat16()
    ids = randint(2000, 16, large(2048))
    return torch.no_grad()(lambda: model(ids).logits[0, -8:])
