"""What mammoth does not read in a Word file, written out as plain runs before it is given the file."""
