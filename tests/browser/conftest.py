import pytest
from lab_driver import running_lab


@pytest.fixture(scope="module")
def lab():
    with running_lab() as running:
        yield running
