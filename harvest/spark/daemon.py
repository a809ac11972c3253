"""What Spark starts its Python workers from, on the driver's own machine and interpreter.

Spark puts PySpark's sources on the path as archives, which Python has to compile anew each time. Without them, it finds
the installed copy that the driver uses.
"""

import runpy
import sys

if __name__ == "__main__":
    sys.path[:] = [path for path in sys.path if not path.endswith(("pyspark.zip", "-src.zip", ".jar"))]
    runpy.run_module("pyspark.daemon", run_name="__main__")
