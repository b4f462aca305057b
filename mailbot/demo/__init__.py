"""A sample chronicle, played by the real bot against mail servers on loopback."""
