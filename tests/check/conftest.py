import pytest

from tests.support import CLOSED_ADMIN, EXPECT_ADMIN


@pytest.fixture
def site(repo):
    repo.write("public/robots.txt", CLOSED_ADMIN)
    repo.write("robots-lint.toml", EXPECT_ADMIN)
    repo.commit()
    return repo
