import pytest

from tests.deploy import rendering


@pytest.fixture
def checkout(tmp_path):
    return rendering.checkout(tmp_path / "checkout")


@pytest.fixture(scope="session")
def objects(tmp_path_factory):
    """The manifests, with every component."""
    folder = rendering.checkout(tmp_path_factory.mktemp("k8s"))
    return rendering.manifests(rendering.switch_on_every_component(folder))


@pytest.fixture(scope="session")
def config(tmp_path_factory):
    """The Compose file."""
    return rendering.compose(rendering.checkout(tmp_path_factory.mktemp("compose")))
