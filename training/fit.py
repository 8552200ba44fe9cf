"""The training loop."""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.utils.data import DataLoader

from training.samples import Samples
from training.student import Student

BATCH = 12
_RATE, _WARM_UP = 4e-3, 200
_LOGIT_WEIGHTS = torch.tensor([1.0, 0.6, 1.0, 0.8])
_EMBEDDING_WEIGHT = 1.0


def fit(
    student: Student, samples: Samples, steps: int, top_rate: float = _RATE
) -> Iterator[Tensor]:
    """Train in place. Yield each step's losses: the embedding's, then each logit's."""
    student.train().to(memory_format=torch.channels_last)
    # Muon needs far fewer steps than Adam, but takes only matrices: hand it views of the kernels.
    kernels = [p for p in student.parameters() if p.ndim == 4 and min(p.shape[:2]) > 4]
    others = [p for p in student.parameters() if not any(p is kernel for kernel in kernels)]
    matrices = [_as_matrix(kernel.data) for kernel in kernels]
    optimisers = [
        torch.optim.Muon(matrices, _RATE, weight_decay=0.05, adjust_lr_fn='match_rms_adamw'),
        torch.optim.AdamW(others, _RATE, betas=(0.9, 0.99), weight_decay=0.0, fused=True),
    ]
    batches = DataLoader(samples, BATCH, sampler=range(steps * BATCH))
    for step, batch in enumerate(batches):
        student.zero_grad()
        losses = _losses(student, batch)
        (_EMBEDDING_WEIGHT * losses[0] + losses[1:] @ _LOGIT_WEIGHTS).backward()
        for matrix, kernel in zip(matrices, kernels, strict=True):
            matrix.grad = _as_matrix(kernel.grad)
        for optimiser in optimisers:
            rate = top_rate * min((step + 1) / _WARM_UP, 1, (1 - step / steps) / 0.7)
            optimiser.param_groups[0]['lr'] = rate
            optimiser.step()
        yield losses.detach()


def _as_matrix(kernel: Tensor) -> Tensor:
    return kernel.permute(0, 2, 3, 1).view(len(kernel), -1)


def _losses(student: Student, batch: Any) -> Tensor:
    """`batch` is a Sample whose fields are stacked tensors."""
    with torch.autocast('cpu', torch.bfloat16):
        outputs = student(batch.planes.to(torch.bfloat16, memory_format=torch.channels_last))
    embedding, logits = (output.float().permute(0, 2, 3, 1) for output in outputs)
    error = ((embedding - batch.embedding).square() * batch.embedding_weight).sum(3).mean()
    entropy = binary_cross_entropy_with_logits(
        logits, batch.targets, batch.weights, reduction='none'
    )
    return torch.cat([error[None], entropy.mean((0, 1, 2))])
