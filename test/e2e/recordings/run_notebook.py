"""Run a notebook in place, as `jupyter execute` does, but without ports or short deadlines."""

import sys

import nbformat
from nbclient import NotebookClient
from traitlets.config import Config

notebook = nbformat.read(sys.argv[1], as_version=4)
config = Config({"KernelManager": {"transport": "ipc", "ip": "kernel"}})
client = NotebookClient(notebook, config=config, startup_timeout=200, iopub_timeout=200)
assert client.create_kernel_manager().transport == "ipc"
client.execute()
nbformat.write(notebook, sys.argv[1])
