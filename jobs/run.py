"""spark-submit [SPARK OPTIONS] jobs/run.py CORPUS... --out KB [--seeds PATH] [--to URL]"""

import sys

from harvest.cli.main import main

sys.exit(main(["run", *sys.argv[1:]]))
