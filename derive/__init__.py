"""A symbolic derivation checker and report generator.

The public names are imported on first use, so that the command line starts quickly.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

_HOMES = ("derive.checking", "derive.api")  # the first loads no NumPy, and is asked first

if TYPE_CHECKING:
    from derive.api import *  # noqa: F403
    from derive.checking import *  # noqa: F403
else:

    def __getattr__(name: str) -> Any:
        if name == "__all__":
            return [public for home in map(import_module, _HOMES) for public in home.__all__]
        # `from derive import judge` asks here before it imports the submodule, and must not load everything.
        if name.isidentifier() and not name.startswith("_") and find_spec(f"{__name__}.{name}") is None:
            for home in map(import_module, _HOMES):
                if name in home.__all__:
                    return getattr(home, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
