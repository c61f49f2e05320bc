import numpy as np
import platformdirs
import pytest

from drollery_features.networks.onnx_builder import Affine, OnnxGraphBuilder
from drollery_features.networks.runtime import OnnxNetwork

RANDOM = np.random.default_rng(0)
LAYER = Affine(RANDOM.standard_normal((32, 64), np.float32), np.zeros(32, np.float32))
TOKENS = RANDOM.standard_normal((1, 5, 64), np.float32)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda name: tmp_path / name)
    return tmp_path / "drollery"


def build_graph(layer=LAYER):
    graph = OnnxGraphBuilder(tanh_gelu=False)
    return graph.serialize(
        graph.add_linear(graph.add_input("x", np.float32, [1, "n", 64]), layer)[0]
    )


def compute_errors(network, tokens=TOKENS, layer=LAYER):
    expected = tokens[0] @ layer.weight.T
    return np.linalg.norm(network(x=tokens) - expected, axis=1) / np.linalg.norm(expected, axis=1)


def test_small_tokens_keep_their_precision_beside_huge_ones():
    tokens = TOKENS * np.float32([1e-3, 1, 1, 1, 1e3])[:, None]
    assert compute_errors(OnnxNetwork("layer", build_graph), tokens).max() < 0.03


def test_the_largest_activations_and_weights_do_not_saturate():
    layer = Affine(np.ones((32, 64), np.float32), LAYER.bias)
    network = OnnxNetwork("layer", lambda: build_graph(layer))
    assert compute_errors(network, np.ones_like(TOKENS), layer).max() < 0.03


def test_a_token_of_zeros_gives_zeros():
    assert not OnnxNetwork("layer", build_graph)(x=0 * TOKENS).any()


def test_a_graph_is_built_only_once():
    OnnxNetwork("layer", build_graph)
    assert compute_errors(OnnxNetwork("layer", lambda: pytest.fail("built again"))).max() < 0.03


def test_a_damaged_graph_is_built_again_and_old_revisions_go(cache):
    OnnxNetwork("layer", build_graph)
    (path,) = cache.glob("graphs/*")
    path.write_bytes(path.read_bytes()[:100])
    path.with_name("layer.old.onnx").touch()
    assert compute_errors(OnnxNetwork("layer", build_graph)).max() < 0.03
    assert list(cache.glob("graphs/*")) == [path]


def test_a_network_runs_without_a_cache_to_write_to(cache):
    cache.write_text("a file in the folder's place")
    assert compute_errors(OnnxNetwork("layer", build_graph)).max() < 0.03
