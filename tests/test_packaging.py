import ast
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement

import bayesviz

ROOT = Path(__file__).parents[1]
MAY_IMPORT = {
    "gaussian": set(),
    "data": set(),
    "symbolic": {"gaussian"},
    "naive": {"gaussian"},
    "view": {"gaussian", "naive", "symbolic", "data"},
    "course": {"gaussian", "naive", "symbolic", "data", "view"},
    "lecturer": {"gaussian", "naive", "symbolic", "data", "view", "course"},
    "cli": {"gaussian", "naive", "symbolic", "data", "view", "course", "lecturer"},
}


def test_conda_and_binder_install_what_pyproject_asks_for():
    text = (ROOT / "environment.yml").read_text()
    assert not (ROOT / "binder/environment.yml").is_symlink()
    assert (ROOT / "binder/environment.yml").read_text() == text
    conda = {name.replace("-base", "") for name in yaml.safe_load(text)["dependencies"]}
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    assert conda == {"python=3.12", "pip", *wanted}


def test_colab_has_a_version_that_we_accept_of_everything_but_jupyterlab():
    lines = (ROOT / ".ci/colab.txt").read_text().splitlines()
    colab = dict(line.split("==") for line in lines if not line.startswith("#"))
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    for requirement in map(Requirement, wanted):
        if requirement.name != "jupyterlab":
            assert colab[requirement.name] in requirement.specifier, requirement


def imported_by(path):
    """The parts of each dotted name that a module imports."""
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else ()
            yield [*base, *filter(None, (node.module or "").split("."))]
        elif isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_imports_run_one_way(part):
    for path in (ROOT / "bayesviz" / part).rglob("*.py"):
        reached = {name[1] for name in imported_by(path) if name[0] == "bayesviz" and name[1:]}
        assert reached <= MAY_IMPORT[part] | {part, "bad_input", "language", "phrases"}, path


@pytest.mark.parametrize("part", ["scene", "render", "figure"])
def test_only_the_jupyter_folder_knows_of_widgets(part):
    for path in (ROOT / "bayesviz" / "view" / part).glob("*.py"):
        reached = {word for name in imported_by(path) for word in name}
        assert not reached & {"jupyter", "ipywidgets", "anywidget", "traitlets", "IPython"}, path


LIGHT_CORE = """
import sys
before = set(sys.modules)
import bayesviz as bv
from bayesviz.view.figure.explorer import ExplorerState
from bayesviz.view.gallery import hill, surface, threshold_error, ties
plane = bv.GaussianBayes([[0, 0], [2, 1]], [[[2, 0], [0, 1]], [[1, 0], [0, 3]]])
for model in plane, bv.GaussianBayes([0, 1], 1):
    model.roc(), model.chernoff_bound(), bv.draw(model, reject=0.2).panel()
    state = ExplorerState(model, *model.sample(20, 0))
    for name in "prior", "add class":
        state.set(name, 0.3)
        assert state.frame()["panels"] and state.readouts() and not state.error
print(*(name for name in sys.modules.keys() - before if getattr(sys.modules[name], "__file__", 0)))
"""


def test_a_gaussian_figure_needs_only_numpy_and_the_standard_library():
    loaded = subprocess.check_output([sys.executable, "-c", LIGHT_CORE], text=True).split()
    assert {name.split(".")[0] for name in loaded} - sys.stdlib_module_names == {
        "bayesviz",
        "numpy",
    }


def test_the_maths_loads_no_drawing_code():
    code = (
        "import sys, bayesviz as bv; bv.GaussianBayes([0, 1], 1).bayes_error(); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"matplotlib", "ipywidgets", "sklearn", "pandas", "sympy"} & set(loaded)


@pytest.mark.parametrize("name", bayesviz.__all__)
def test_every_public_name_has_an_example(name):
    public = getattr(bayesviz, name)
    members = {name: public}
    for owner in getattr(public, "__mro__", ()):
        if owner.__module__.startswith("bayesviz"):
            own = [member for member in vars(owner) if not member.startswith("_")]
            members |= {f"{name}.{member}": getattr(public, member) for member in own}
    for key, member in members.items():
        # scikit-learn adds methods of its own to an estimator's class.
        if getattr(getattr(member, "fget", member), "__module__", "").startswith("bayesviz"):
            assert ">>>" in (member.__doc__ or ""), key
