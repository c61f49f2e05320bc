"""The two networks run by `transformers` in fp32, with the interface of the product's own."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from transformers import Dinov2Config, Dinov2Model, SiglipVisionConfig, SiglipVisionModel

from drollery_core.numerics.types import FloatArray, ImageArray
from drollery_features.networks.dinov2 import HIDDEN_SIZE, LAYER_COUNT, PATCH_SIZE


class PlainDinov2:
    def __init__(self, weights: Path) -> None:
        config = Dinov2Config(hidden_size=HIDDEN_SIZE, num_attention_heads=6, image_size=518)
        self._model = Dinov2Model.from_pretrained(
            None, config=config, state_dict=load_file(weights)
        ).eval()

    @torch.inference_mode()
    def compute_patch_tokens(
        self, image: ImageArray, layers: Sequence[int] = (LAYER_COUNT,)
    ) -> FloatArray:
        scaled = (image / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
        batch = torch.from_numpy(scaled).float().permute(2, 0, 1)[None]
        states = self._model(batch, output_hidden_states=True).hidden_states
        tokens = torch.cat([self._model.layernorm(states[layer])[0, 1:] for layer in layers], -1)
        return tokens.numpy().reshape(
            image.shape[0] // PATCH_SIZE, image.shape[1] // PATCH_SIZE, -1
        )


class PlainSiglip:
    def __init__(self, weights: Path) -> None:
        vision = {k: v for k, v in load_file(weights).items() if k.startswith("vision_model.")}
        self._model = SiglipVisionModel.from_pretrained(
            None, config=SiglipVisionConfig(), state_dict=vision
        ).eval()

    @torch.inference_mode()
    def embed(self, image: ImageArray, _attention_prior: FloatArray) -> FloatArray:
        batch = torch.from_numpy(image / 127.5 - 1).float().permute(2, 0, 1)[None]
        return self._model(batch).pooler_output[0].numpy()
