import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement

import bayesviz

ROOT = Path(__file__).parents[1]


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
