"""Settings for each student's own server."""

c = get_config()  # noqa: F821

# Optional: gets a live figure's frames to the browser sooner. See bayesviz/server.py.
c.ServerApp.jpserver_extensions = {"bayesviz.server": True}

# Students leave kernels running, and each holds memory. Saved notebooks are not touched.
c.MappingKernelManager.cull_idle_timeout = 3600
c.MappingKernelManager.cull_connected = True
c.ServerApp.shutdown_no_activity_timeout = 3600
