"""A site's configuration. Variables choose the backend and its settings."""

import json
import os

import sdirect_reframe  # noqa: F401

site_configuration = {
    "systems": [{
        "name": "lab",
        "hostnames": ["lab"],
        "partitions": [{
            "name": "compute",
            "scheduler": os.environ.get("SCHEDULER", "sdirect"),
            "launcher": "srun",
            "environs": ["builtin"],
            "max_jobs": 100,
            **json.loads(os.environ.get("PARTITION_SETTINGS", "{}")),
        }],
    }],
}
