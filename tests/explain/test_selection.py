import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import pxgl_core as pxgl
from pxgl_core.explain.projections import Projection, Spaces
from pxgl_core.explain.selection import (
    decode_selection,
    enclosed,
    encode_selection,
    sample_by_class,
)


@given(st.sets(st.integers(0, 4999), min_size=1))
def test_a_selection_survives_the_address(graphs):
    text = encode_selection(np.array(list(graphs)))
    assert decode_selection(text, 5000).tolist() == sorted(graphs)


@given(st.text())
def test_any_text_decodes_to_graphs_that_exist(text):
    assert set(decode_selection(text, 20)) <= set(range(20))


def test_a_selection_from_a_larger_dataset_is_cut_to_size():
    assert decode_selection(encode_selection(np.array([3, 21, 10**6])), 20).tolist() == [3]


def test_an_outline_may_be_concave():
    points = np.array([[0.5, 0.5], [1.5, 0.5], [0.5, 1.5], [1.5, 1.5], [-1, 0.5]])
    spaces = Spaces(("g",), 10 * np.arange(5), np.ones(5, bool), points[None])
    plane = Projection("pca", points)
    assert enclosed(spaces, plane, [0, 2, 2, 1, 1, 0], [0, 0, 1, 1, 2, 2]).tolist() == [0, 10, 20]


def test_a_sample_shows_a_rare_class():
    dataset = pxgl.generate("size-only", graphs=60)
    rare = dataset.subset([*np.flatnonzero(dataset.targets == 0), dataset.targets.argmax()])
    assert rare.targets[sample_by_class(rare, 4)].tolist() == [0, 0, 0, 1]
