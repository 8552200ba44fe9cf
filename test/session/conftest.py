import pytest
from support.scene import shown, taught  # noqa: F401

from terrain_al import Session


@pytest.fixture
def session():
    """A session in memory that has seen the scene and has no labels."""
    with Session() as session:
        yield shown(session)
