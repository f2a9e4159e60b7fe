from textwrap import dedent

from bidloom.documents.model import Upload
from bidloom.documents.read import read_file
from bidloom.shredding.shred import shred


def read(text, name="opportunity.md"):
    return read_file(Upload(name, dedent(text).strip().encode()))


def shredded(text, name="opportunity.md"):
    return shred(read(text, name))


def texts(result):
    return [requirement.text for requirement in result.requirements]


def the(result, words):
    [found] = [r for r in result.requirements if words in r.text]
    return found
