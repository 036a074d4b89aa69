"""Tables on a PDF's pages, found from where their words stand."""
