import pytest
from lab_driver import close, evaluate

pytestmark = pytest.mark.browser

SLIDER = """import time, ipywidgets
pause = 0
slider = ipywidgets.IntSlider()
slider.observe(lambda _: time.sleep(pause), "value")
slider"""
FIGURE = "import bayesviz as bv\nbv.live(lambda a: bv.Scene(), a=slider)"
MOVES = """async (page, count) => {
    const {kernel} = jupyterapp.shell.currentWidget.sessionContext.session;
    const slider = page.querySelector(".noUi-target").noUiSlider, states = [];
    let done;
    function listen(_, {parent_header, content: {execution_state: state}}) {
        if (state && parent_header.msg_type === "comm_msg") states.push(state);
        if (state === "idle") done();
    }
    kernel.iopubMessage.connect(listen);
    while (count--) {
        await new Promise((resolve) => { done = resolve; slider.set(+slider.get() + 1); });
        await new Promise((resolve) => setTimeout(resolve, 200));
    }
    kernel.iopubMessage.disconnect(listen);
    return states;
}"""


def statuses(page, moves):
    page.wait_for_selector(".noUi-target")
    page.wait_for_timeout(1000)
    return page.locator("body").evaluate(MOVES, moves)


def test_a_notebook_with_no_figure_gets_every_status(lab):
    page = lab.open(lab.write(SLIDER))
    assert statuses(page, 3) == ["busy", "idle"] * 3
    close(page)


def test_beside_a_figure_only_slow_work_shows_the_kernel_busy(lab):
    page = lab.open(lab.write(SLIDER, FIGURE))
    page.wait_for_selector(".bv-canvas")
    brief = statuses(page, 10)
    assert (brief.count("idle"), brief[-1]) == (10, "idle")
    assert brief.count("busy") < 5  # a loaded machine may make a few moves slow

    evaluate(page, "globals().update(pause=0.6)")
    assert statuses(page, 2) == ["busy", "idle"] * 2
    close(page)
