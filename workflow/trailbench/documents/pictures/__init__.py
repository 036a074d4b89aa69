"""Pictures: reading their words, describing them with a model, and showing pages as images."""
