"""bfloat16 is quicker than float32 where the processor has it, and four times slower elsewhere."""

import torch

_NATIVE = torch.cpu.get_capabilities().get("avx512_bf16", False)
FLOAT = torch.bfloat16 if _NATIVE else torch.float32


def enable_autocast() -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=_NATIVE)
