"""The running bot: it owns the clock, the threads and the connections."""
