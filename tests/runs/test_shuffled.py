from dataclasses import replace

import numpy as np

import pxgl_core as pxgl
from pxgl_core.runs.shuffled import create_shuffled, find_shuffled, with_true_classes
from pxgl_core.runs.trainer import train_stored


def test_a_control_belongs_to_the_target_that_it_shuffled():
    data = pxgl.generate("planted-cycle", graphs=44)
    other = replace(data, targets=(np.arange(len(data)) % 3 == 0).astype(np.int32))
    first, second = (pxgl.train(d, method="egk", folds=2).stored for d in (data, other))
    control = create_shuffled(first)
    assert find_shuffled(first) is None
    train_stored(control)
    assert find_shuffled(first) == control
    assert find_shuffled(second) is None
    assert with_true_classes(control, [second, first]) == first
