# Makes `helm whelm ...` work. This is the manifest format that both Helm 3 and Helm 4 read.
name: whelm
version: 0.1.0
usage: render charts with whelm
description: A fast drop-in for helm template
platformCommand:
  - command: ${HELM_PLUGIN_DIR}/bin/whelm
platformHooks:
  # A release archive brings bin/whelm along. A checkout has to build it.
  install:
    - command: sh
      args: [-c, 'cd "$HELM_PLUGIN_DIR" && { test -x bin/whelm || cargo install --locked --no-track --path cli --root .; }']
    - os: windows
      command: ${HELM_PLUGIN_DIR}/bin/whelm
      args: [--version]
  update:
    - command: sh
      args: [-c, 'cd "$HELM_PLUGIN_DIR" && cargo install --locked --no-track --force --path cli --root .']
