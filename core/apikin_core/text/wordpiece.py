"""BERT's WordPiece tokenizer (Devlin and others, 2019), in plain Python."""

import re
import unicodedata
from collections.abc import Sequence

_MAX_WORD_LENGTH = 100
_IDEOGRAPHS = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0002fa1f"
_WORD = re.compile(rf"[^\W_{_IDEOGRAPHS}]+|\S")  # each ideograph and punctuation mark is a word


class WordPiece:
    def __init__(self, vocabulary: Sequence[str], *, lower_case: bool) -> None:
        self._ids = {piece: number for number, piece in enumerate(vocabulary)}
        self._lower_case = lower_case
        self.first, self.last = self._ids["[CLS]"], self._ids["[SEP]"]
        self._unknown = self._ids["[UNK]"]

    def encode(self, text: str, limit: int) -> list[tuple[str, list[int]]]:
        """Each word with its ids, as far as `limit` ids go."""
        if self._lower_case:
            text = text.lower()
            if not text.isascii():
                letters = unicodedata.normalize("NFD", text)
                text = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))
        words = []
        for word in _WORD.finditer(text):
            pieces = self._pieces(word[0])
            if (limit := limit - len(pieces)) < 0:
                break
            words.append((word[0], pieces))
        return words

    def _pieces(self, word: str) -> list[int]:
        """The longest known piece first, again and again."""
        pieces, start, end = [], 0, len(word)
        while start < end <= _MAX_WORD_LENGTH:
            piece = self._ids.get(f"##{word[start:end]}" if start else word[:end])
            if piece is None:
                end -= 1
            else:
                pieces.append(piece)
                start, end = end, len(word)
        return pieces if start == len(word) else [self._unknown]
