import pytest

from tests.support import LIVE


@pytest.fixture
def site(repo):
    repo.lay({"public/robots.txt": LIVE, "index.html": ""}).commit()
    return repo
