// Calls `sleep` when a widget's kernel stops or restarts, and gives a function that ends the watch.
// Only JupyterLab and Notebook 7 let a widget see its kernel.
export function whenKernelEnds(model, sleep) {
  const onStatus = (_, status) => /restarting|dead|terminating/.test(status) && sleep();
  const kernel = model.widget_manager?.kernel;
  kernel?.statusChanged?.connect(onStatus);
  kernel?.disposed?.connect(sleep);
  return () => {
    kernel?.statusChanged?.disconnect(onStatus);
    kernel?.disposed?.disconnect(sleep);
  };
}
