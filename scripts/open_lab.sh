#!/bin/sh
# `make lab`: JupyterLab on the first notebook. With no display it prints the address.
set -eu

if [ "$(id -u)" = 0 ]; then
    set -- --allow-root "$@"
fi
if [ "$(uname)" = Linux ] && [ -z "${DISPLAY:-}${WAYLAND_DISPLAY:-}${BROWSER:-}" ]; then
    set -- --no-browser "$@"
fi
exec .venv/bin/python -m jupyterlab --ServerApp.root_dir=notebooks \
    --LabApp.default_url=/lab/tree/00-start.ipynb "$@"
