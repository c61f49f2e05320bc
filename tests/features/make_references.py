"""Stores what `transformers` computes in float32, for test_networks.py.

From the repository's root, in an environment of its own with torch, transformers and pillow:

    python -m tests.features.make_references
"""

from pathlib import Path

import numpy as np
import torch
from transformers import (
    AutoImageProcessor,
    AutoTokenizer,
    Dinov2Model,
    SiglipTextModel,
    SiglipVisionModel,
)

from tests.features.drawings import create_drawing
from tests.features.phrases import PHRASES

DINOV2 = "facebook/dinov2-small"
SIGLIP = "google/siglip2-base-patch16-224"


def run_model(model, name, image):
    processor = AutoImageProcessor.from_pretrained(name)
    inputs = processor(image, do_resize=False, do_center_crop=False, return_tensors="pt")
    return model(**inputs, output_hidden_states=True)


def embed_phrases():
    tokenizer = AutoTokenizer.from_pretrained(SIGLIP)
    texts = [phrase.lower() for phrase in PHRASES]
    ids = tokenizer(texts, padding="max_length", max_length=64, truncation=True).input_ids
    return SiglipTextModel.from_pretrained(SIGLIP)(torch.tensor(ids)).pooler_output


def main():
    torch.set_grad_enabled(False)
    dinov2 = Dinov2Model.from_pretrained(DINOV2)
    siglip = SiglipVisionModel.from_pretrained(SIGLIP)
    pictures = [create_drawing(224, 224, seed) for seed in range(3)]
    states = run_model(dinov2, DINOV2, create_drawing(560, 420)).hidden_states
    page = torch.cat([dinov2.layernorm(states[layer][0, 1:]) for layer in (6, 12)], dim=-1)
    references = {
        "dinov2": torch.cat([run_model(dinov2, DINOV2, image).pooler_output for image in pictures]),
        "siglip": torch.cat([run_model(siglip, SIGLIP, image).pooler_output for image in pictures]),
        "page": page.reshape(40, 30, -1)[::8, ::7],
        "phrases": embed_phrases(),
    }
    np.savez_compressed(
        Path(__file__).with_name("references.npz"),
        **{name: value.numpy().astype(np.float16) for name, value in references.items()},
    )


if __name__ == "__main__":
    main()
