"""`python -m derive`."""

import os
import sys

if __name__ == "__main__":
    # Python puts the current folder first, where a user's own numeric.py or random.py would be run in place of ours.
    if sys.path[0] == os.getcwd() != os.path.dirname(os.path.dirname(__file__)):
        del sys.path[0]
    from derive.cli import main

    sys.exit(main())
