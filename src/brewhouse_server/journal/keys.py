"""The Redis keys of the deployment's identity and its journal. They share a slot."""

DEPLOYMENT = "{deployment}:identity"
"""Hash: `id`; the `journal` that is being written, its `url` and `pages`; `archive`; `trial`."""
REWOUND = "rewound"
"""A field of that hash, which is set while Redis is known to be behind its journal."""
MOVED = "moved"
"""A field of that hash, which is 1 once a backup has been made to move the deployment away."""
CLAIM = "{deployment}:claim"
"""The engine that is labelling a new archive or journal. It expires."""
PENDING = "{deployment}:pending"
"""List: facts that no page has yet, oldest first."""
PENDING_CHANNEL = "journal:pending"
WRITTEN_CHANNEL = "journal:written"


def to_replay(service: str) -> str:
    """List: the facts that a restore has left for a service."""
    return f"{{deployment}}:replay:{service}"


def replayer(service: str) -> str:
    """The replica that is applying them. It expires."""
    return f"{{deployment}}:replayer:{service}"
