"""The typed records that stages exchange. Gold answers and evidence live in `gold` alone."""
