"""Import the fixture to keep a module on one thread: tiny tensors are far quicker that way."""

import pytest
import torch


@pytest.fixture(scope="module", autouse=True)
def one_core():
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PXGL_CORES", "1")
        yield
    torch.set_num_threads(threads)
