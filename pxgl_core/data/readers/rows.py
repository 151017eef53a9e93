"""Delimited text and Excel sheets as rows of text."""

import csv
import io
import re
import warnings
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from statistics import mode

from pxgl_core.data import limits
from pxgl_core.data.columns import GRAPH, plain
from pxgl_core.data.files import File, archive_files
from pxgl_core.data.labels import cell_text
from pxgl_core.data.numbers import is_number
from pxgl_core.errors import InputError

EXCEL = (".xlsx", ".xlsm")
SMILES_FILES = (".smi", ".smiles")
TABLES = (".csv", ".tsv", ".tab", ".txt", ".dat", *SMILES_FILES, *EXCEL)
SEPARATORS = "\t;|,"  # a tie goes to the first, since commas also mark decimals
SAMPLE_ROWS = 200
QUOTED = re.compile(r'"[^"]*"')
WORD = re.compile(r'"[^"]*"|\S+')
PADDED_QUOTE = re.compile(r'" +(?=[\t;|,]|$)')
RULE = re.compile(r"(?=\|.*-|.*(---|===))[-=:+|\s]{4,}")  # as under a Markdown table's header
CLASS_LIST = re.compile(r"(labels?|classes)$", re.I)

Rows = dict[int, list[str]]
"""The rows that hold anything, by line number."""


@dataclass(frozen=True)
class Sheet:
    name: str
    place: str
    rows: Rows


def read_sheets(file: File) -> list[Sheet]:
    """The sheets of a file that hold anything. A text file is one sheet."""
    if file.suffix in EXCEL:
        sheets = _excel_sheets(file)
    else:
        sheets = [Sheet(file.stem, file.place, _text_rows(file))]
    return [sheet for sheet in sheets if sheet.rows]


def _text_rows(file: File) -> Rows:
    text = file.text()
    lines = (line for line in io.StringIO(text, newline=None) if _is_content([line]))
    sample = list(islice(lines, SAMPLE_ROWS))
    if not sample:
        return {}
    separator = max(SEPARATORS, key=lambda mark: _agreeing_lines(sample, mark))
    words = _usual_words(file, sample)
    if file.suffix in SMILES_FILES and separator != "\t":  # commas after a space belong to names
        sample = [line.split()[0] for line in sample]
    separated = 2 * sum(separator in line for line in sample) > len(sample)
    if not separated and _lists_classes(file, sample):
        rows = _split_at_spaces(text, 1, ends_in_name=True)
    elif separated or words == 1:
        rows = _split_at(separator, text, file.place)
    else:
        rows = _split_at_spaces(text, words, file.suffix in SMILES_FILES)
    return {line: cells for line, cells in rows.items() if _is_content(cells)}


def _usual_words(file: File, sample: list[str]) -> int:
    """The columns that spaces would make. After a graph's name, the words are one class."""
    lines = [WORD.findall(line) for line in sample]
    usual = mode(map(len, lines))
    worded = not any(is_number(word) for line in lines for word in line[1:])
    named = CLASS_LIST.search(file.stem) and worded and 2 in map(len, lines)
    return 2 if named and usual > 2 and not _names_columns(lines[0]) else usual


def _names_columns(words: list[str]) -> bool:
    return len(words) > 2 and plain(words[0]) in GRAPH


def _lists_classes(file: File, sample: list[str]) -> bool:
    """Whether each line is one class, spaces and all. Lines that name graphs seldom repeat."""
    lines = [line.strip().casefold() for line in sample]
    if plain(lines[0].split()[0]) in GRAPH and lines[0] not in lines[1:]:
        return False
    repeated = len(set(lines)) <= 0.75 * len(lines)
    return bool(CLASS_LIST.search(file.stem)) and repeated and any(map(str.isalpha, mode(lines)))


def _agreeing_lines(lines: list[str], separator: str) -> int:
    """How many lines this separator splits into the same number of cells."""
    widths = Counter(QUOTED.sub("", line).count(separator) for line in lines)
    return max((count for width, count in widths.items() if width), default=0)


def _split_at(separator: str, text: str, place: str) -> Rows:
    stream = io.StringIO(text, newline=None)
    reader = csv.reader(
        map(_unpadded, stream), delimiter=separator, skipinitialspace=True, strict=True
    )
    rows, line = {}, 1
    try:
        for cells in reader:
            rows[line] = [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{place}, line {line}: a quotation mark is out of place or not closed ({error}). "
            "Close or remove it."
        ) from error
    return rows


def _unpadded(line: str) -> str:
    """Drop spaces after a closing quote, which a strict reader refuses."""
    return PADDED_QUOTE.sub('"', line) if '" ' in line else line


def _split_at_spaces(text: str, width: int, ends_in_name: bool) -> Rows:
    """Words past the last cell belong to it, as in a name, unless that cell is a number."""
    rows = {}
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        words = WORD.findall(line)
        if len(words) > width and (ends_in_name or not is_number(words[width - 1])):
            words[width - 1 :] = [" ".join(words[width - 1 :])]
        if _is_content([line]):
            rows[number] = [word.strip('"') for word in words]
    return rows


def _is_content(cells: list[str]) -> bool:
    """Whether a row is more than blanks, a rule, a comment, or Excel's hint at the separator."""
    first = cells[0].lstrip() if cells else ""
    if first[:1] in "-=:+|" and RULE.fullmatch("|".join(cells).strip()):
        return False
    return any(cells[1:]) or (bool(first) and not first.startswith(("#", "% ", "sep=")))


def _excel_sheets(file: File) -> list[Sheet]:
    import openpyxl

    content = io.BytesIO(file.read())
    try:
        unpacked = sum(member.size for member in archive_files(file.place, content))
        limits.check_limit(file.place, unpacked, limits.TEXT_BYTES, "unpacked bytes")
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            book = openpyxl.load_workbook(content, read_only=True, data_only=True)
            sheets = []
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # some programs state them wrongly
                rows = {
                    number: cells
                    for number, row in enumerate(sheet.values, 1)
                    if _is_content(cells := [cell_text(value) for value in row])
                }
                if sheet.sheet_state == "visible":
                    sheets.append(Sheet(sheet.title, f"{file.place}, sheet '{sheet.title}'", rows))
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged file
        raise InputError(
            f"{file.place} is not a readable Excel workbook ({error}). "
            "Save it again as .xlsx or .csv, without a password."
        ) from error
    return sheets
