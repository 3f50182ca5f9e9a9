import pytest

from support.rig import stack_on_rig


@pytest.fixture
def rig(colour_model):
    with stack_on_rig(colour_model) as started:
        yield started
