"""One search that uses words, vectors, trees and links together."""
