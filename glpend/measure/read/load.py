"""Loads the tables of a lab file, without importing SciPy, so that a bad file fails at once."""

from glpend.errors import InputError, either, quoted
from glpend.files import PathLike
from glpend.measure.read.file_formats import read_sheets
from glpend.measure.read.table import Table, find_table
from glpend.option_names import option


def read_tables(path: PathLike, sheet_name: str | None) -> list[Table]:
    """Return a lab file's tables of numbers, or one sheet's, or raise InputError if it has none."""
    sheets = read_sheets(path)
    if sheet_name is not None:
        names = [sheet.name for sheet in sheets]
        sheets = [sheet for sheet in sheets if sheet.name.casefold() == sheet_name.casefold()]
        if not sheets:
            advice = f"Give {either(map(quoted, names))}"
            advice = advice if any(names) else f"Leave out {option('sheet')}"
            raise InputError(f"the file has no sheet named {quoted(sheet_name)}. {advice}.")
    tables, errors = [], {}
    for sheet in sheets:
        try:
            tables.append(find_table(sheet))
        except InputError as error:
            errors[len(sheet.text)] = error
    if not tables:
        raise errors[max(errors)]  # the longest sheet is the likeliest to hold the data
    return tables
