"""A parent that has imported the libraries, and forks a kernel for each notebook. Linux only.

It runs inside bubblewrap, where this package is out of sight, so it is passed as text. It never
reads a request or runs a student's code. Each child takes namespaces of its own for users, mounts,
processes, the network and IPC, mounts empty folders to write in, and gives up its capabilities. So
it can reach neither the parent nor another notebook. If any step fails, the child ends there.
"""

import contextlib
import ctypes
import gc
import os
import shutil
import socket
import sys
from pathlib import Path

_LIBC = ctypes.CDLL(None, use_errno=True)
# From linux/sched.h: NEWNS, NEWCGROUP, NEWUTS, NEWIPC, NEWUSER, NEWPID and NEWNET.
_NAMESPACES = 0x20000 | 0x2000000 | 0x4000000 | 0x8000000 | 0x10000000 | 0x20000000 | 0x40000000
_READ_ONLY, _NO_SUID, _NO_DEVICES, _NO_PROGRAMS, _BIND_TREE = 1, 2, 4, 8, 0x5000
_DROP_BOUNDING, _CAPABILITY_VERSION_3 = 24, 0x20080522
_SCRATCH_SIZE = "size=512m"


def serve(scratch: Path, imports: list[str]) -> None:
    """Fork a kernel for each socket that arrives on standard input."""
    from bayesviz.course.homework._run import kernel

    for statement in imports:
        with contextlib.suppress(Exception):  # each notebook will meet the fault itself
            exec(statement, {})
    kernel.quiet_shell()
    gc.freeze()
    control = socket.socket(fileno=0)
    while channels := socket.recv_fds(control, 1, 1)[1]:
        if child := os.fork():
            os.close(channels[0])
            os.waitpid(child, 0)
            continue
        try:
            os.dup2(channels[0], 0)
            os.dup2(channels[0], 1)
            os.closerange(3, os.sysconf("SC_OPEN_MAX"))
            _isolate(scratch)
            kernel.serve()
        finally:
            os._exit(0)


def _isolate(scratch: Path) -> None:
    user, group = os.getuid(), os.getgid()
    _call(_LIBC.unshare, _NAMESPACES)
    Path("/proc/self/setgroups").write_text("deny")
    Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
    Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    if os.fork():  # only a further child is in the new namespace of processes, as its first
        os._exit(0)
    os.setsid()
    outside = Path("/proc/self").readlink()  # our number, as the grader knows it
    _mount("proc", Path("/proc"), "proc", _READ_ONLY | _NO_SUID | _NO_DEVICES | _NO_PROGRAMS)
    _mount_scratch(scratch)
    _drop_capabilities()
    os.write(1, f"{outside}\n".encode())


def _mount_scratch(scratch: Path) -> None:
    """Places of its own to write in, which cover the one place where the parent can."""
    parents = os.open(scratch, os.O_RDONLY)
    _mount("tmpfs", scratch, "tmpfs", _NO_SUID | _NO_DEVICES, _SCRATCH_SIZE)
    shutil.copytree(f"/proc/self/fd/{parents}", scratch, dirs_exist_ok=True)
    os.close(parents)
    os.chdir(scratch / "work")
    temporary = Path("/dev/shm")
    _mount("tmpfs", temporary, "tmpfs", _NO_SUID | _NO_DEVICES, _SCRATCH_SIZE)
    for shown in Path("/tmp").iterdir():  # which may be Python itself
        if shown.is_dir():
            (temporary / shown.name).mkdir()
            _mount(str(shown), temporary / shown.name, "", _BIND_TREE)
        else:
            shutil.copy(shown, temporary, follow_symlinks=False)
    _mount(str(temporary), Path("/tmp"), "", _BIND_TREE)


def _drop_capabilities() -> None:
    for capability in range(int(Path("/proc/sys/kernel/cap_last_cap").read_text()) + 1):
        _call(_LIBC.prctl, _DROP_BOUNDING, capability, 0, 0, 0)
    header, none = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0), (ctypes.c_uint32 * 6)()
    _call(_LIBC.capset, header, none)


def _mount(source: str, target: Path, kind: str, flags: int, options: str = "") -> None:
    names = map(os.fsencode, (source, str(target), kind))
    _call(_LIBC.mount, *names, ctypes.c_ulong(flags), options.encode())


def _call(function: "ctypes._NamedFuncPointer", *arguments: object) -> None:
    if function(*arguments):
        raise OSError(ctypes.get_errno(), function.__name__)


if __name__ == "__main__":
    gc.disable()
    serve(Path(sys.argv[1]), sys.argv[2:])
