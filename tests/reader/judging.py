"""The judgement of a short note's last step."""

from derive.reader.check import check_document
from derive.reader.source import read_text


def last(text, name="note.md"):
    return list(check_document(read_text(text, name)))[-1].judgement


def holding(note, *choices):
    return [last(note.replace("@", words)).verdict.holds for words in choices]
