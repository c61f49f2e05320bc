"""SigLIP 2 base (Tschannen et al., 2025): embeds images and text in one space."""

import threading
from pathlib import Path

import numpy as np
import tokenizers

from drollery_core.numerics.types import FloatArray, ImageArray
from drollery_core.runtime.concurrency import CPU_COUNT
from drollery_core.storage.model_download import SIGLIP, SIGLIP_TOKENIZER, verify_checksum
from drollery_features.networks.checkpoint import Checkpoint, read_rows
from drollery_features.networks.onnx_builder import Affine, OnnxGraphBuilder, TransformerBlock
from drollery_features.networks.runtime import OnnxNetwork

IMAGE_SIZE = 224
GRID_SIZE = 14
HIDDEN_SIZE = 768

_LAYER_COUNT = 12
_TEXT_LENGTH = 64
_MEAN_AND_STD = np.full(3, 0.5, np.float32)


class Siglip:
    """Thread-safe. The text encoder is loaded on first use."""

    def __init__(self, weights_path: Path, thread_count: int = 0) -> None:
        self._vision = OnnxNetwork(
            f"{SIGLIP.name}-vision",
            lambda: _build_vision_graph(Checkpoint(SIGLIP, weights_path)),
            thread_count,
        )
        self._weights_path = weights_path
        self._text_encoder: _TextEncoder | None = None
        self._load_lock = threading.Lock()

    def embed(self, image: ImageArray, attention_prior: FloatArray | None = None) -> FloatArray:
        """Return the pooled embedding of an RGB image: (224, 224, 3) to (768,).

        `attention_prior`, (14, 14) and positive, multiplies each patch's attention weight in the
        pooling.
        """
        if image.shape != (IMAGE_SIZE, IMAGE_SIZE, 3):
            raise ValueError(f"expected RGB of {IMAGE_SIZE} by {IMAGE_SIZE}, not {image.shape}")
        prior = (
            np.zeros(GRID_SIZE * GRID_SIZE) if attention_prior is None else np.log(attention_prior)
        )
        embedding = self._vision(pixels=image, prior=prior.astype(np.float32).reshape(1, 1, 1, -1))
        return np.array(embedding[0])

    def embed_text(self, text: str) -> FloatArray:
        """Return the embedding of `text`, (768,). Case and tokens after the 63rd are ignored."""
        with self._load_lock:
            if self._text_encoder is None:
                self._text_encoder = _TextEncoder(self._weights_path)
        return self._text_encoder.embed(text)


class _TextEncoder:
    """Uses every core, since it serves interactive queries.

    The token embedding table is half of the checkpoint, so it stays on disk.
    """

    def __init__(self, weights_path: Path) -> None:
        tokenizer_path = weights_path.with_name(SIGLIP_TOKENIZER.file)
        verify_checksum(SIGLIP_TOKENIZER, tokenizer_path)
        tokenizer = tokenizers.Tokenizer.from_file(str(tokenizer_path))
        tokenizer.truncation = tokenizers.Truncation(max_length=_TEXT_LENGTH)
        self._tokenizer = tokenizer.compile()
        self._weights_path = weights_path
        self._network = OnnxNetwork(
            f"{SIGLIP.name}-text",
            lambda: _build_text_graph(Checkpoint(SIGLIP, weights_path)),
            CPU_COUNT,
        )

    def embed(self, text: str) -> FloatArray:
        token_ids = self._tokenizer.encode(text.lower(), encode_special_tokens=True).ids
        tokens = read_rows(
            self._weights_path, "text_model.embeddings.token_embedding.weight", token_ids
        )
        return np.array(self._network(tokens=tokens[None])[0])


def _build_vision_graph(checkpoint: Checkpoint) -> bytes:
    graph = OnnxGraphBuilder(tanh_gelu=True)
    pixels = graph.add_input("pixels", np.uint8, [IMAGE_SIZE, IMAGE_SIZE, 3])
    convolution = checkpoint.read_layer("vision_model.embeddings.patch_embedding")
    positions = checkpoint.read_tensor("vision_model.embeddings.position_embedding.weight")
    x = graph.add_node(
        "Add",
        graph.add_patch_embedding(pixels, convolution, _MEAN_AND_STD, _MEAN_AND_STD),
        positions,
    )
    x = _add_encoder(graph, x, checkpoint, "vision_model")
    x = graph.add_layer_norm(x, checkpoint.read_layer("vision_model.post_layernorm"))
    return graph.serialize(_add_attention_pooling(graph, x, checkpoint, "vision_model.head"))


def _build_text_graph(checkpoint: Checkpoint) -> bytes:
    """The model was trained to pool a text in its last token, even if that is padding."""
    graph = OnnxGraphBuilder(tanh_gelu=True)
    tokens = graph.add_input("tokens", np.float32, [1, _TEXT_LENGTH, HIDDEN_SIZE])
    positions = checkpoint.read_tensor("text_model.embeddings.position_embedding.weight")
    x = _add_encoder(graph, graph.add_node("Add", tokens, positions), checkpoint, "text_model")
    last = graph.add_node("Gather", x, np.array([-1]), axis=1)
    last = graph.add_layer_norm(last, checkpoint.read_layer("text_model.final_layer_norm"))
    return graph.serialize(*graph.add_linear(last, checkpoint.read_layer("text_model.head")))


def _add_encoder(graph: OnnxGraphBuilder, x: str, checkpoint: Checkpoint, tower: str) -> str:
    for number in range(_LAYER_COUNT):
        name = f"{tower}.encoder.layers.{number}"
        block = TransformerBlock(
            attention_norm=checkpoint.read_layer(f"{name}.layer_norm1"),
            query=checkpoint.read_layer(f"{name}.self_attn.q_proj"),
            key=checkpoint.read_layer(f"{name}.self_attn.k_proj"),
            value=checkpoint.read_layer(f"{name}.self_attn.v_proj"),
            output=checkpoint.read_layer(f"{name}.self_attn.out_proj"),
            mlp_norm=checkpoint.read_layer(f"{name}.layer_norm2"),
            fc1=checkpoint.read_layer(f"{name}.mlp.fc1"),
            fc2=checkpoint.read_layer(f"{name}.mlp.fc2"),
        )
        x = graph.add_block(x, block)
    return x


def _add_attention_pooling(
    graph: OnnxGraphBuilder, x: str, checkpoint: Checkpoint, name: str
) -> str:
    """One learned probe attends to all the tokens."""
    weights = np.split(checkpoint.read_tensor(f"{name}.attention.in_proj_weight"), 3)
    biases = np.split(checkpoint.read_tensor(f"{name}.attention.in_proj_bias"), 3)
    query, key, value = map(Affine, weights, biases, strict=True)
    probe = checkpoint.read_tensor(f"{name}.probe") @ query.weight.T + query.bias
    keys, values = graph.add_linear(x, key, value)
    prior = graph.add_input("prior", np.float32, [1, 1, 1, GRID_SIZE * GRID_SIZE])
    output = checkpoint.read_layer(f"{name}.attention.out_proj")
    pooled = graph.add_attention(probe, keys, values, output, prior)
    return graph.add_mlp(
        pooled,
        checkpoint.read_layer(f"{name}.layernorm"),
        checkpoint.read_layer(f"{name}.mlp.fc1"),
        checkpoint.read_layer(f"{name}.mlp.fc2"),
    )
