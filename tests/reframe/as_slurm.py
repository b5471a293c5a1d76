"""A pytest plugin for ReFrame's own tests, which know backends only by name."""

import reframe.core.backends as backends
import sdirect_reframe

del backends._schedulers["slurm"]
backends.register_scheduler("slurm")(type("AsSlurm", (sdirect_reframe.SdirectScheduler,), {}))
