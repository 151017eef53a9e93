import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from pxgl_core.training.least_squares import LeastSquares


@given(st.integers(0, 1000), st.integers(2, 4), st.integers(0, 5))
def test_the_path_descends_from_zero_to_the_weighted_fit(seed, outcomes, columns):
    rng = np.random.default_rng(seed)
    features, weights = np.maximum(rng.normal(size=(40, columns)), 0), rng.uniform(0.5, 2, 40)
    errors = rng.normal(size=(40, outcomes))
    errors -= errors.mean(axis=1, keepdims=True)
    path = LeastSquares(sparse.csr_array(features), weights).path(errors, 12)
    centred, roots = features - weights @ features / weights.sum(), np.sqrt(weights)[:, None]
    expected = np.linalg.lstsq(roots * centred, roots * errors)[0]
    assert not path[:, 0].any()
    np.testing.assert_allclose(path[:, -1], expected, atol=1e-5)
    losses = [np.square(roots * (centred @ step - errors)).sum() for step in path.swapaxes(0, 1)]
    assert (np.diff(losses) <= 1e-9).all()


def test_features_that_never_vary_get_no_slope():
    model = LeastSquares(sparse.csr_array(np.full((5, 2), 0.3)), np.ones(5))
    assert not model.path(np.tile([0.2, -0.2], (5, 1)), 5).any()
