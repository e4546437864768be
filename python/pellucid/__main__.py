"""The `pellucid` command."""

import signal
import sys

from pellucid import _native


def main() -> int:
    """Runs the command line, and gives its exit status."""
    # Python's own handler would not run until the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
