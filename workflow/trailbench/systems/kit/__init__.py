"""What systems are made of: one reader, one agent loop, and tools."""
