"""Memory and latency on the hub in hub/, as a class grows. Run: python benchmarks/hub.py [SIZE …]

One student is a real browser, and is timed. Each of the others has a real server and kernel with
the same explorer, and a script in place of a browser, which sends what a browser would.
"""

import json
import queue
import random
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from statistics import mean, median, quantiles

import nbformat
import psutil
import websocket
from jupyter_client.jsonutil import json_default
from jupyter_client.session import Session
from jupyter_server.services.kernels.connection.base import (
    deserialize_msg_from_ws_v1,
    serialize_msg_to_ws_v1,
)

sys.path.insert(0, str(Path(__file__).parents[1] / "tools"))

from hub_driver import KERNEL, missing, running_hub, wait_for_notebook
from lab_driver import evaluate

EXPLORER = """import bayesviz as bv
bv.explore(bv.GaussianBayes([[3, 6], [3, -2]], [[[0.5, 0], [0, 2]], [[2, 0], [0, 2]]]))"""
SLIDERS = {"prior": (0.2, 0.8), "rho": (-0.5, 0.5), "mean 1": (2, 4)}
HANDLE = '.bv-handle[data-name="mean 0"]'
LESSON = "10"  # the one that needs the most memory
SECONDS = 10  # for each size of class and each habit
TURN = 10  # seconds from one slider to the next
# Seconds between a browser's messages: in a drag, and once its frames have been drawn ahead.
HURRIED, UNHURRIED = 0.04, 0.15

# From a key to the first screen frame that is rendered after the kernel's new picture has come.
STOPWATCH = f"""() => {{
    const kernel = {KERNEL};
    let start, answered, stop;
    addEventListener("keydown", (event) => {{
        start = event.timeStamp, answered = false;
        window.latency = new Promise((resolve) => (stop = resolve));
    }}, true);
    kernel.iopubMessage.connect((_, {{content}}) => {{
        if (answered || !content.data?.state?.view) return;
        answered = true;
        const rendered = () => stop(performance.now() - start);
        setTimeout(() => requestAnimationFrame(() => scheduler.postTask(rendered)));
    }});
}}"""


class Student:
    """A server and a kernel on the hub, reached through the proxy as a browser reaches them."""

    def __init__(self, hub, name):
        hub.api("POST", f"/hub/api/users/{name}")
        hub.api("POST", f"/hub/api/users/{name}/server")
        while not hub.api("GET", f"/hub/api/users/{name}")["server"]:
            time.sleep(0.5)
        kernel = hub.api("POST", f"/user/{name}/api/kernels", name="python3")["id"]
        self.name, self.session = name, Session()
        self.socket = websocket.create_connection(
            f"ws{hub.url.removeprefix('http')}/user/{name}/api/kernels/{kernel}/channels",
            header={"Authorization": f"token {hub.secret}"},
            subprotocols=["v1.kernel.websocket.jupyter.org"],
            timeout=120,
        )
        self.inbox = queue.Queue()
        threading.Thread(target=self.listen, daemon=True).start()
        replies = self.ask("execute_request", {"code": EXPLORER, "silent": False})
        self.figure = next(reply["comm_id"] for reply in replies if "view" in state(reply))
        self.serials = count(1)

    def listen(self):
        """Reading also answers the server's pings, without which it drops an idle student."""
        with suppress(OSError, websocket.WebSocketException):
            while message := self.socket.recv():
                self.inbox.put(message)

    def ask(self, kind, content):
        """Send a message, and give the content of each reply until the kernel rests."""
        request, replies = self.session.msg(kind, content), []
        self.socket.send_binary(serialize_msg_to_ws_v1(request, "shell", as_a_browser))
        while True:
            _, (_, parent, _, body, *_) = deserialize_msg_from_ws_v1(self.inbox.get(timeout=120))
            replies.append(json.loads(body))
            if (
                request["msg_id"].encode() in parent
                and replies[-1].get("execution_state") == "idle"
            ):
                return replies

    def tell(self, *event):
        """Send one event and await its view. Give the values whose frames have come meanwhile."""
        serial = next(self.serials)
        data = {
            "method": "custom",
            "content": {"sender": "bv-script", "events": [[serial, *event]]},
        }
        replies = self.ask("comm_msg", {"comm_id": self.figure, "data": data})
        views = [json.loads(state(reply)["view"]) for reply in replies if "view" in state(reply)]
        if not views or views[-1]["answered"]["bv-script"] != serial:
            raise RuntimeError(f"An event got no view: {replies}")
        news = (reply.get("data", {}).get("content", {}).get("ahead") for reply in replies)
        return {value for text in news if text for value, _ in json.loads(text)["changes"]}

    def drag_handle(self, stop, pace):
        """Until told to stop. Count the moves."""
        rng, moves = random.Random(self.name), 0
        pause = rng.uniform(0, pace)
        while not stop.wait(pause):
            start = time.monotonic()
            self.tell("drag", "mean 0", rng.uniform(0.4, 0.6), rng.uniform(0.6, 0.8))
            moves, pause = moves + 1, max(0, start + pace - time.monotonic())
        return moves

    def use_slider(self, stop, ahead, seconds, together=False):
        """Point at a slider, and half a second later drag it for some seconds, or just click."""
        rng = random.Random(self.name)
        name, (low, high) = rng.choice([*SLIDERS.items()])
        time.sleep(0 if together else rng.uniform(0, TURN - 3))
        drawn = self.tell("point", name, 0) if ahead else set()
        time.sleep(0.5)
        end = time.monotonic() + seconds
        while True:
            start = time.monotonic()
            value = round(high - (high - low) * max(0, end - start) / (seconds or 1), 2)
            drawn |= self.tell("set", name, value)
            if start > end:
                return 1
            pace = UNHURRIED if value in drawn else HURRIED
            time.sleep(max(0, start + pace - time.monotonic()))


HABITS = {
    "a handle's move a second": partial(Student.drag_handle, pace=1),
    "dragging handles": partial(Student.drag_handle, pace=HURRIED),
    **{
        f"{what}, {'' if ahead else 'not '}drawn ahead": partial(
            Student.use_slider, ahead=ahead, seconds=seconds, together=together
        )
        for what, seconds, together in [
            ("one click on a slider", 0, False),
            ("a two-second slide", 2, False),
            ("one click, all together", 0, True),
        ]
        for ahead in (False, True)
    },
}


def as_a_browser(part):
    return json.dumps(part, separators=(",", ":"), default=json_default).encode()


def state(reply):
    return reply.get("data", {}).get("state", {})


def latencies(page, seconds):
    """Move a mean to and fro, in milliseconds for each move."""
    times, end = [], time.monotonic() + seconds
    while time.monotonic() < end or len(times) < 4 or len(times) % 2:
        page.keyboard.press("ArrowLeft" if len(times) % 2 else "ArrowRight")
        times.append(page.evaluate("latency"))
        time.sleep(random.uniform(0.1, 0.15))
    return times


def open_explorer(hub):
    """The timed student's page, with the stopwatch ready."""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(EXPLORER)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, hub.course / "explorer.ipynb")
    hub.commit()
    page = hub.log_in("timed", hub.link("--open", "explorer.ipynb"))
    wait_for_notebook(page, "explorer")
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    page.locator(HANDLE).focus()
    page.wait_for_timeout(1000)
    page.evaluate(STOPWATCH)
    latencies(page, 0)  # to warm up
    return page


def processes(hub):
    """Each student's server and kernels, and under None the hub and its proxy."""
    root = psutil.Process(hub.pid)
    owned = {}
    for process in [root, *root.children(recursive=True)]:
        owned.setdefault(process.environ().get("JUPYTERHUB_USER"), []).append(process)
    return owned


def megabytes(group, kind):
    return sum(getattr(process.memory_full_info(), kind) for process in group) / 1e6


def cpu_seconds(hub, leaving_out=""):
    groups = [group for user, group in processes(hub).items() if user != leaving_out]
    return sum(sum(process.cpu_times()[:2]) for group in groups for process in group)


@contextmanager
def moving(students, habit):
    """Yield a future for each student's count of moves or slides."""
    stop = threading.Event()
    with ThreadPoolExecutor(len(students) + 1) as pool:
        try:
            yield [pool.submit(habit, student, stop) for student in students]
        finally:
            stop.set()


def run(sizes=(1, 10, 30)):
    """Give (work, what was measured) for each size of class."""
    with running_hub() as hub:
        page = open_explorer(hub)
        others = []
        for size in sorted(sizes):
            before, names = cpu_seconds(hub), [f"s{n}" for n in range(len(others) + 1, size)]
            with ThreadPoolExecutor(4) as pool:
                others += pool.map(lambda name: Student(hub, name), names)
            if names:
                each = (cpu_seconds(hub) - before) / len(names)
                yield f"{size} active, starting a server and an explorer", f"{each:.1f} s of CPU"
            for name, habit in list(HABITS.items())[: None if others else 1]:
                for student in others:
                    student.tell("set", "reset", None)
                before = cpu_seconds(hub, leaving_out="timed")
                with moving(others, habit) as counts:
                    times = latencies(page, SECONDS)
                spent = cpu_seconds(hub, leaving_out="timed") - before
                each = 1000 * spent / max(1, sum(moves.result() for moves in counts))
                yield (
                    f"{size} active, {name}",
                    f"median {median(times):.0f} ms, "
                    f"90% within {quantiles(times, n=10, method='inclusive')[-1]:.0f} ms "
                    f"({len(times)} timed){f'; {each:.0f} ms of CPU for each' if others else ''}",
                )
            owned = processes(hub)
            shared = megabytes(owned.pop(None), "pss")
            each = mean(megabytes(group, "pss") for group in owned.values())
            yield f"{size} active, PSS", f"{each:.0f} MB a student; hub and proxy {shared:.0f} MB"

        kernel_of_explorer = set(processes(hub)["timed"][1:])
        page.goto(hub.link("--open", LESSON))
        wait_for_notebook(page, LESSON)
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        evaluate(page, "0")  # waits its turn behind the cells
        server, *kernels = processes(hub)["timed"]
        lesson = set(kernels) - kernel_of_explorer
        for name, group in ("A server", [server]), (f"Lesson {LESSON}'s kernel, all run", lesson):
            yield (
                name,
                f"PSS {megabytes(group, 'pss'):.0f} MB, RSS {megabytes(group, 'rss'):.0f} MB",
            )


if __name__ == "__main__":
    if absent := missing():
        sys.exit(f"Install {', '.join(absent)} first: see docs/lecturer/hub.md.")
    for work, measured in run([int(size) for size in sys.argv[1:]] or (1, 10, 30)):
        print(f"| {work} | {measured} |", flush=True)
