"""spark-submit [SPARK OPTIONS] jobs/learn.py CORPUS... --seeds PATH --out FOLDER"""

import sys

from harvest.cli.main import main

sys.exit(main(["learn", *sys.argv[1:]]))
