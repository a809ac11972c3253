"""spark-submit [SPARK OPTIONS] jobs/extract.py CORPUS... --out KB [--patterns FOLDER]"""

import sys

from harvest.cli.main import main

sys.exit(main(["extract", *sys.argv[1:]]))
