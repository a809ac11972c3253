"""The corpus jobs. No other package imports PySpark."""
