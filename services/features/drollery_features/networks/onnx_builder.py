"""Builds the ONNX graph of a pre-norm transformer. Values have the shape (1, tokens, hidden)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from drollery_core.numerics.types import FloatArray
from drollery_features.networks.quantization import quantize_weights

type Operand = str | NDArray[Any] | np.generic
"""The name of a value in the graph, or a constant."""

_CONTRIB_DOMAIN = "com.microsoft"
_HEAD_SIZE = 64


@dataclass(frozen=True)
class Affine:
    """The parameters of a linear layer, (outputs, inputs) and (outputs,), or of a layer norm."""

    weight: FloatArray
    bias: FloatArray

    def scale_outputs(self, factors: FloatArray) -> Affine:
        """Return this linear layer with its outputs multiplied by `factors`."""
        return Affine(self.weight * factors[:, None], self.bias * factors)


@dataclass(frozen=True)
class TransformerBlock:
    """x += output(attention(attention_norm(x))), then x += fc2(gelu(fc1(mlp_norm(x))))."""

    attention_norm: Affine
    query: Affine
    key: Affine
    value: Affine
    output: Affine
    mlp_norm: Affine
    fc1: Affine
    fc2: Affine


class OnnxGraphBuilder:
    """Each `add_` method appends nodes and returns the name of their output."""

    def __init__(self, *, tanh_gelu: bool) -> None:
        self._gelu = "tanh" if tanh_gelu else "none"
        self._inputs: list[onnx.ValueInfoProto] = []
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def add_input(self, name: str, dtype: type[np.generic], shape: Sequence[int | str]) -> str:
        element_type = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, element_type, shape))
        return name

    def add_node(self, operator: str, *operands: Operand, **attributes: Any) -> str:
        name = f"{operator}_{len(self._nodes)}"
        inputs = [self._resolve_operand(operand) for operand in operands]
        self._nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def add_patch_embedding(
        self, pixels: str, convolution: Affine, mean: FloatArray, std: FloatArray
    ) -> str:
        """Embed each patch of (pixels / 255 - mean) / std: (height, width, 3) to tokens."""
        hidden_size, _, side, _ = convolution.weight.shape
        x = self.add_node("Cast", pixels, to=onnx.TensorProto.FLOAT)
        x = self.add_node("Div", self.add_node("Sub", x, 255 * mean), 255 * std)
        x = self.add_node(
            "Transpose", self.add_node("Unsqueeze", x, np.array([0])), perm=[0, 3, 1, 2]
        )
        x = self.add_node("Conv", x, convolution.weight, convolution.bias, strides=[side, side])
        x = self.add_node("Reshape", x, np.array([1, hidden_size, -1]))
        return self.add_node("Transpose", x, perm=[0, 2, 1])

    def add_layer_norm(self, x: str, layer: Affine) -> str:
        return self.add_node("LayerNormalization", x, layer.weight, layer.bias, epsilon=1e-6)

    def add_linear(self, x: str, *layers: Affine) -> list[str]:
        """Apply each of `layers` to `x`, with 8-bit integer matrix products.

        A few tokens are far larger than the rest, and a shared quantization scale would round the
        others to zero. So each token is divided by its peak first, and multiplied by it afterwards.
        """
        peak = self.add_node("ReduceMax", self.add_node("Abs", x), np.array([-1]))
        peak = self.add_node("Max", peak, np.float32(1e-12))
        rescaled = self.add_node("Div", x, peak)
        results = []
        for layer in layers:
            y = self.add_node(
                "DynamicQuantizeMatMul",
                rescaled,
                *quantize_weights(layer.weight),
                domain=_CONTRIB_DOMAIN,
            )
            results.append(self.add_node("Add", self.add_node("Mul", y, peak), layer.bias))
        return results

    def add_attention(
        self, query: Operand, key: str, value: str, output: Affine, prior: str = ""
    ) -> str:
        """`prior`, (1, 1, queries, keys), is added to every head's logits."""
        head_count = len(output.bias) // _HEAD_SIZE
        operands = query, key, value, "", "", prior
        mixed = self.add_node(
            "MultiHeadAttention", *operands, num_heads=head_count, domain=_CONTRIB_DOMAIN
        )
        return self.add_linear(mixed, output)[0]

    def add_mlp(self, x: str, norm: Affine, fc1: Affine, fc2: Affine) -> str:
        """Add x + fc2(gelu(fc1(norm(x))))."""
        (hidden,) = self.add_linear(self.add_layer_norm(x, norm), fc1)
        (residual,) = self.add_linear(self.add_node("Gelu", hidden, approximate=self._gelu), fc2)
        return self.add_node("Add", x, residual)

    def add_block(self, x: str, block: TransformerBlock) -> str:
        normed = self.add_layer_norm(x, block.attention_norm)
        query, key, value = self.add_linear(normed, block.query, block.key, block.value)
        x = self.add_node("Add", x, self.add_attention(query, key, value, block.output))
        return self.add_mlp(x, block.mlp_norm, block.fc1, block.fc2)

    def serialize(self, result: str) -> bytes:
        output = helper.make_tensor_value_info(result, onnx.TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "network", self._inputs, [output], self._constants)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid(_CONTRIB_DOMAIN, 1)]
        model = helper.make_model(graph, ir_version=10, opset_imports=versions)
        return bytes(model.SerializeToString())

    def _resolve_operand(self, operand: Operand) -> str:
        if isinstance(operand, str):
            return operand
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(operand), name))
        return name
