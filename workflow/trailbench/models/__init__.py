"""Chat, embedding and reranking: backends, call cache, metering, money and the server's lifecycle."""
