"""The one gate between a store and its readers: what corrections leave of its rows, totals and names."""
