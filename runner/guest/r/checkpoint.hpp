#pragma once

// Paused copies of the worker. See "Checkpoints" in docs/worker-protocol.md.
namespace sandcell::guest::r {

// Serves `K`. It returns a second time in a copy that wakes, which has then served `U`.
void serve_checkpoint();

}  // namespace sandcell::guest::r
