"""A JupyterHub for one class on one Linux machine. docs/lecturer/hub.md says how to start it."""

import os
import sys
from pathlib import Path

c = get_config()  # noqa: F821
programs = Path(sys.executable).parent

# Passwords must not cross a network in the clear, so put an HTTPS proxy in front of this address.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"

# Students log in with their accounts on this machine, and each server runs as its student.
c.JupyterHub.authenticator_class = "pam"
c.JupyterHub.spawner_class = "localprocess"
c.PAMAuthenticator.allowed_groups = {"students"}
# Or whoever has logged in once would still be let in after leaving the group.
c.Authenticator.allow_existing_users = False

c.Spawner.cmd = [str(programs / "jupyterhub-singleuser")]
c.Spawner.default_url = "/lab"
c.Spawner.http_timeout = 180  # a whole class may start in the same minute
c.Spawner.environment = {
    "PATH": os.pathsep.join([str(programs), os.environ["PATH"]]),
    "JUPYTER_CONFIG_PATH": str(Path(__file__).resolve().parent),  # for jupyter_server_config.py
    "OMP_NUM_THREADS": "1",  # or every kernel starts a thread for every core
}
