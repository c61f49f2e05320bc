"""DINOv2-small (Oquab et al., 2023): a token for each 14 px patch, and one for the whole image."""

import threading
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from drollery_core.numerics.types import FloatArray, ImageArray
from drollery_core.storage.model_download import DINOV2
from drollery_features.networks.checkpoint import Checkpoint
from drollery_features.networks.onnx_builder import OnnxGraphBuilder, TransformerBlock
from drollery_features.networks.runtime import OnnxNetwork

PATCH_SIZE = 14
HIDDEN_SIZE = 384
LAYER_COUNT = 12

_TRAINED_GRID_SIZE = 37
_MEAN = np.array([0.485, 0.456, 0.406], np.float32)
_STD = np.array([0.229, 0.224, 0.225], np.float32)


class Dinov2:
    """Takes RGB images whose sides are multiples of `PATCH_SIZE`. Thread-safe."""

    PRELOADED_LAYERS: tuple[int, ...] = (LAYER_COUNT,)
    """The layer selection whose graph the constructor loads."""

    def __init__(self, weights_path: Path, thread_count: int = 0) -> None:
        self._weights_path = weights_path
        self._thread_count = thread_count
        self._networks: dict[tuple[int, ...], OnnxNetwork] = {}
        self._load_lock = threading.Lock()
        self._get_network(self.PRELOADED_LAYERS)

    def compute_patch_tokens(
        self, image: ImageArray, layers: Sequence[int] = (LAYER_COUNT,)
    ) -> FloatArray:
        """Return the patch tokens after each of `layers` (1 to 12): (rows, columns, 384 * layers).

        Every layer's tokens pass through the final layer norm. Later layers are not computed.
        """
        tokens = self._compute_tokens(image, tuple(layers))
        return tokens[1:].reshape(image.shape[0] // PATCH_SIZE, image.shape[1] // PATCH_SIZE, -1)

    def embed(self, image: ImageArray) -> FloatArray:
        """Return the class token after the last layer: (384,)."""
        return np.array(self._compute_tokens(image, (LAYER_COUNT,))[0])

    def _compute_tokens(self, image: ImageArray, layers: tuple[int, ...]) -> FloatArray:
        height, width = image.shape[:2]
        if image.shape[2:] != (3,) or not image.size or height % PATCH_SIZE or width % PATCH_SIZE:
            raise ValueError(
                f"expected RGB with sides in multiples of {PATCH_SIZE}, not {image.shape}"
            )
        down, across = (
            _build_interpolation_matrix(height // PATCH_SIZE),
            _build_interpolation_matrix(width // PATCH_SIZE),
        )
        return self._get_network(layers)(pixels=image, down=down, across=across)

    def _get_network(self, layers: tuple[int, ...]) -> OnnxNetwork:
        # ONNX Runtime always runs a whole graph, so each layer selection needs a separate one.
        if not layers or not all(1 <= layer <= LAYER_COUNT for layer in layers):
            raise ValueError(f"expected layers from 1 to {LAYER_COUNT}, not {layers}")
        with self._load_lock:
            if layers not in self._networks:
                self._networks[layers] = OnnxNetwork(
                    "-".join([DINOV2.name, *map(str, layers)]),
                    lambda: _build_graph(Checkpoint(DINOV2, self._weights_path), layers),
                    self._thread_count,
                )
            return self._networks[layers]


def _build_interpolation_matrix(count: int) -> FloatArray:
    """Return bicubic resampling as a (count, 37) matrix; ONNX Runtime's Resize is slow."""
    identity = np.eye(_TRAINED_GRID_SIZE, dtype=np.float32)
    matrix = cv2.resize(identity, (_TRAINED_GRID_SIZE, count), interpolation=cv2.INTER_CUBIC)
    return np.asarray(matrix, np.float32)


def _build_graph(checkpoint: Checkpoint, layers: tuple[int, ...]) -> bytes:
    graph = OnnxGraphBuilder(tanh_gelu=False)
    states = [_add_embeddings(graph, checkpoint)]
    for number in range(max(layers)):
        states.append(
            graph.add_block(states[-1], _read_block(checkpoint, f"encoder.layer.{number}"))
        )
    normed = [
        graph.add_layer_norm(states[layer], checkpoint.read_layer("layernorm")) for layer in layers
    ]
    return graph.serialize(graph.add_node("Concat", *normed, axis=-1))


def _add_embeddings(graph: OnnxGraphBuilder, checkpoint: Checkpoint) -> str:
    """Add the class token, then the patches, with position embeddings resampled to their grid."""
    pixels = graph.add_input("pixels", np.uint8, ["height", "width", 3])
    down = graph.add_input("down", np.float32, ["rows", _TRAINED_GRID_SIZE])
    across = graph.add_input("across", np.float32, ["columns", _TRAINED_GRID_SIZE])
    learned = checkpoint.read_tensor("embeddings.position_embeddings")
    positions = graph.add_node("MatMul", down, learned[0, 1:].reshape(_TRAINED_GRID_SIZE, -1))
    positions = graph.add_node(
        "Reshape", positions, np.array([-1, _TRAINED_GRID_SIZE, HIDDEN_SIZE])
    )
    positions = graph.add_node("MatMul", across, positions)
    positions = graph.add_node("Reshape", positions, np.array([1, -1, HIDDEN_SIZE]))
    convolution = checkpoint.read_layer("embeddings.patch_embeddings.projection")
    patches = graph.add_node(
        "Add", graph.add_patch_embedding(pixels, convolution, _MEAN, _STD), positions
    )
    class_token = checkpoint.read_tensor("embeddings.cls_token") + learned[:, :1]
    return graph.add_node("Concat", class_token, patches, axis=1)


def _read_block(checkpoint: Checkpoint, name: str) -> TransformerBlock:
    attention_scale = checkpoint.read_tensor(f"{name}.layer_scale1.lambda1")
    mlp_scale = checkpoint.read_tensor(f"{name}.layer_scale2.lambda1")
    return TransformerBlock(
        attention_norm=checkpoint.read_layer(f"{name}.norm1"),
        query=checkpoint.read_layer(f"{name}.attention.attention.query"),
        key=checkpoint.read_layer(f"{name}.attention.attention.key"),
        value=checkpoint.read_layer(f"{name}.attention.attention.value"),
        output=checkpoint.read_layer(f"{name}.attention.output.dense").scale_outputs(
            attention_scale
        ),
        mlp_norm=checkpoint.read_layer(f"{name}.norm2"),
        fc1=checkpoint.read_layer(f"{name}.mlp.fc1"),
        fc2=checkpoint.read_layer(f"{name}.mlp.fc2").scale_outputs(mlp_scale),
    )
