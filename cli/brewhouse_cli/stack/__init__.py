"""Private: runs Redis and the three services as child processes on one machine."""
