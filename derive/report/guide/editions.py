"""The languages in which the HTML guide is written."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from derive.derivation import Chapter, Result
from derive.report.guide.catalogue import CHINESE_CATALOGUE, Catalogue, read_catalogue


@dataclass(frozen=True)
class Edition:
    """`folder` leads from the reports' folder to its pages, and `root` leads back."""

    lang: str
    name: str
    folder: str
    catalogue: Catalogue

    @property
    def root(self) -> str:
        return "../" * self.folder.count("/")

    @property
    def is_translation(self) -> bool:
        return self.lang != "en"

    def title(self, entry: Chapter | Result) -> str:
        return entry.chinese if self.is_translation else entry.title


CHINESE_FOLDER = "zh/"
PAGES = ("index.html", "formulas.html", "errata.html", "search.html")  # besides one for each chapter


def page_paths(chapters: Iterable[Chapter]) -> list[str]:
    names = [*PAGES, *(f"{chapter.id}.html" for chapter in chapters)]
    return [folder + name for folder in ("", CHINESE_FOLDER) for name in names]


@cache
def editions() -> tuple[Edition, Edition]:
    chinese = Edition("zh-Hans", "中文", CHINESE_FOLDER, read_catalogue(CHINESE_CATALOGUE))
    return Edition("en", "English", "", Catalogue()), chinese
