import pytest

from support.cluster import Cluster


@pytest.fixture
def cluster(machine):
    return Cluster(machine)
