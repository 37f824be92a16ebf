import sys

from slr.command import main

if __name__ == "__main__":
    sys.exit(main())
