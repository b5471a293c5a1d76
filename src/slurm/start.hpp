#pragma once

namespace sdirect::slurm {

/// Reads Slurm's configuration and loads its plugins. Throws Error where libslurm would end the
/// process, unless trust_configuration() was called. Call it once.
void start_libslurm();

}  // namespace sdirect::slurm
