"""Well-known texts that can be downloaded on request. Each is kept, and opens offline from then on."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from explorer.core.files import cache_folder


@dataclass(frozen=True)
class Book:
    title: str
    author: str
    address: str

    @property
    def copy(self) -> Path:
        """Where the download is kept."""
        return cache_folder() / f"book-{hashlib.sha256(self.address.encode()).hexdigest()[:16]}.txt"


def _gutenberg(number: int, title: str, author: str) -> Book:
    return Book(title, author, f"https://www.gutenberg.org/cache/epub/{number}/pg{number}.txt")


CATALOGUE = (
    _gutenberg(11, "Alice’s Adventures in Wonderland", "Lewis Carroll"),
    _gutenberg(1661, "The Adventures of Sherlock Holmes", "Arthur Conan Doyle"),
    _gutenberg(100, "The Complete Works", "William Shakespeare"),
    _gutenberg(84, "Frankenstein", "Mary Shelley"),
    _gutenberg(2591, "Grimms’ Fairy Tales", "Jacob and Wilhelm Grimm"),
    _gutenberg(1322, "Leaves of Grass", "Walt Whitman"),
    _gutenberg(2701, "Moby-Dick", "Herman Melville"),
    _gutenberg(23, "Narrative of the Life of Frederick Douglass", "Frederick Douglass"),
    _gutenberg(1342, "Pride and Prejudice", "Jane Austen"),
    _gutenberg(55, "The Wonderful Wizard of Oz", "L. Frank Baum"),
    _gutenberg(2000, "Don Quijote (in Spanish)", "Miguel de Cervantes"),
    Book(
        "The text of the notes on Markov models",
        "Middlebury College",
        "https://raw.githubusercontent.com/middcs/data-science-notes/refs/heads/main/data/seuss/places.txt",
    ),
)


def find_book(address: str) -> Book | None:
    return next((book for book in CATALOGUE if book.address == address), None)
