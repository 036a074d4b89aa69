"""The rules and the judge, against people's labels."""
