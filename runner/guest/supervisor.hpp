#pragma once

namespace sandcell::guest {

// The life of a sandbox's first process: takes its set-up from the server, then starts, signals and
// reaps jobs until the socket closes. No descendant outlives the call. Throws if a restriction
// cannot be enforced, before anything has run.
void supervise();

}  // namespace sandcell::guest
