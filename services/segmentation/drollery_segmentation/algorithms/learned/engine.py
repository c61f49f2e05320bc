"""The learned engine: patch and pixel features, the convolutional head and postprocessing."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from safetensors.numpy import load, load_file, save

from drollery_core.numerics.types import FloatArray
from drollery_segmentation.algorithms.block_predictions import build_example_targets
from drollery_segmentation.algorithms.learned import fine_tuning, head
from drollery_segmentation.algorithms.postprocessing import extract_layout
from drollery_segmentation.algorithms.types import (
    Layout,
    PageInput,
    TrainingExample,
    select_examples,
)
from drollery_segmentation.algorithms.weights import Weights, compute_model_version

WEIGHTS_PATH = Path(__file__).with_name("weights.safetensors")
TOKEN_DEPTH = 384


class LearnedEngine:
    needs_patches = True
    max_similar_distance = 0.7

    def __init__(self, weights: Weights | None = None) -> None:
        self._weights = weights or load_file(WEIGHTS_PATH)
        self.model = f"learned-{compute_model_version(self._weights)}"

    def describe_blocks(self, page_input: PageInput) -> FloatArray:
        """Return the tokens of DINOv2's last layer, which separate kinds of region best."""
        return self._prepare_inputs(page_input)[0][..., -TOKEN_DEPTH:]

    def segment(self, page_input: PageInput, adaptation: bytes | None = None) -> Layout:
        weights = load(adaptation) if adaptation else self._weights
        return extract_layout(
            page_input.pixels,
            head.decode_outputs(
                head.ForwardPass(weights, *self._prepare_inputs(page_input)).outputs
            ),
        )

    def train(self, examples: Sequence[TrainingExample]) -> bytes | None:
        head_examples = []
        for example in select_examples(examples):
            patches, detail = self._prepare_inputs(example.page)
            targets = build_example_targets(example, (detail.shape[0], detail.shape[1]))
            head_examples.append(
                fine_tuning.build_head_example(self._weights, patches, detail, targets)
            )
        return (
            save(fine_tuning.fine_tune_head(self._weights, head_examples))
            if head_examples
            else None
        )

    def _prepare_inputs(self, page_input: PageInput) -> tuple[FloatArray, FloatArray]:
        depth = self._weights["patches.kernel"].shape[2]
        if page_input.patches is None or page_input.patches.shape[2:] != (depth,):
            raise ValueError(f"{self.model} needs a grid of patches, each of {depth} numbers")
        resized = head.preprocess_pixels(page_input.pixels, *page_input.patches.shape[:2])
        # OpenCV widens half floats thirty times as fast as NumPy.
        wide = cv2.multiply(page_input.patches.reshape(-1, depth), (1.0,), dtype=cv2.CV_32F)
        patches = np.asarray(wide, np.float32).reshape(page_input.patches.shape)
        return patches, head.compute_pixel_features(self._weights, resized)
