"""Runs and teaching sessions that the service carries out, in child processes, on the files of one folder."""
