#pragma once

namespace sandcell::guest {

// Refuses the system calls that lead out of a sandbox, or into parts of the kernel that analysis
// code has no use for.
void refuse_dangerous_syscalls();

}  // namespace sandcell::guest
