"""The only part that asks the disk and git for facts. Nothing here writes, and nothing is asked before it is needed."""

from vannevar.host.disk import Host, HostError, is_within, read_bytes

__all__ = ["Host", "HostError", "is_within", "read_bytes"]
