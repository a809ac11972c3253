"""spark-submit [SPARK OPTIONS] jobs/load.py KB --to URL"""

import sys

from harvest.cli.main import main

sys.exit(main(["load", *sys.argv[1:]]))
