"""The knowledge forest: nodes, passports, links and the catalogue that holds them."""
