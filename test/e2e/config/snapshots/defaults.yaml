version: 1
languages: [r, python, sql]
python: null
r:
  executable: null
  packages: []
  resolution: implicit
  vanilla: false
startup: null
cache: automatic
inherit_environment: true
environment: {}
tool:
  description: null
  instructions: null
  parameters: {}
sandbox:
  profile: read_only
  tempdir: managed
  temporary_working_directory: false
  filesystem:
    read_only: []
    read_write: []
    deny: []
    baseline: host
  network: restricted
  publish_ports: []
  devices: []
  hide_secrets: false
  limits:
    memory: null
    processes: 1024
    cell_seconds: null
  if_unavailable: fail
resolver:
  sandbox: {}
  environment: {}
  inherit_environment: true
output:
  max_bytes: 16384
  max_images: 8
checkpoints: true
recording:
  enabled: true
  keep_days: 30
  max_size: "1GiB"
server:
  max_sessions: 64
  max_sessions_per_token: null
  idle_minutes: 60
  workspaces: shared
  allowed_origins: []
  allowed_hosts: []
custom_tools: {}
placements: {}
