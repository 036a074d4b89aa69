"""Makes tables of rows and cells from any format, and keeps them in a database."""
