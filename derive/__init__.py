"""A symbolic derivation checker and report generator.

The public names are imported on first use, so that the command line starts quickly.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from derive.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> Any:
        # `from derive import judge` asks here before it imports the submodule, and must not load everything.
        if name == "__all__" or (not name.startswith("_") and find_spec(f"{__name__}.{name}") is None):
            api = import_module("derive.api")
            if name == "__all__" or name in api.__all__:
                return getattr(api, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
