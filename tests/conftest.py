import pytest

from benchmarks import processes
from benchmarks.model_endpoint import ModelEndpoint, serving_model
from bot.sandbox import serving
from tests.forms import AppForm, WorkflowForm
from tests.world import World


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail where a program is missing")


@pytest.fixture(scope="session")
def require(pytestconfig):
    def require(found, what):
        if not found:
            (pytest.fail if pytestconfig.option.no_skips else pytest.skip)(
                f"{what} is not installed"
            )
        return found

    return require


@pytest.fixture(scope="session")
def postgres(require):
    require(processes.find_initdb(), "PostgreSQL (initdb)")
    with processes.postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request, tmp_path):
    if request.param == "postgres":
        return request.getfixturevalue("postgres").new_database()
    return f"sqlite:///{tmp_path / 'followup.db'}"


@pytest.fixture
async def world(tmp_path):
    world = World(tmp_path)
    async with serving(world.github):
        yield world
        await world.stop()


@pytest.fixture
async def model(world):
    """A stand-in for a language model, which the world's service and commands are told of."""
    async with serving_model(ModelEndpoint()) as endpoint:
        world.variables |= endpoint.environment()
        yield endpoint


@pytest.fixture(params=[AppForm, WorkflowForm], ids=["app", "workflow"])
def form(request, world):
    return request.param(world)
