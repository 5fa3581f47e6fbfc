"""Real tables in the lab: from settings to the table that they name, and to its data set."""

from dataclasses import dataclass

from boosting_lab.data import bundled
from boosting_lab.data.dataset import Dataset
from boosting_lab.data.tables import Table, prepare
from boosting_lab.data.tables.column import KINDS, Column
from boosting_lab.data.tables.split_columns import (
    NON_FEATURE_HOLDOUTS,
    find_marker_column,
    read_marker,
)
from boosting_lab.errors import InputError
from boosting_lab.runs.resumable import PackRequest, Resumable
from boosting_lab.runs.table_cache import TableCache
from boosting_lab.settings import Settings
from boosting_lab.settings.tables import OWN_TABLE

KIND_BY_CODE = {kind[0]: kind for kind in KINDS}
DATASET_KEYS = (
    *("task", "target", "columns", "transform", "cutoff", "seed"),
    *("holdout", "split", "splitby", "testvalue", "testfile"),
)


def load_table_dataset(cache: TableCache, settings: Settings, repeat: int) -> Resumable[Dataset]:
    """Return the data set of `settings`. Each `repeat` above 0 is another split."""
    table = yield from load_table(cache, settings)
    # Each change of a model setting requests the same data set again.
    cache_key = (table, repeat, *(settings[key] for key in DATASET_KEYS))
    if cache.cached_dataset is None or cache.cached_dataset[0] != cache_key:
        cache.cached_dataset = None  # release it first, to limit peak memory
        choices = ColumnChoices.from_settings(table, settings)
        dataset = choices.build_dataset(table, settings, get_test_file(cache, settings), repeat)
        cache.cached_dataset = (cache_key, dataset)
    return cache.cached_dataset[1]


def load_table(cache: TableCache, settings: Settings) -> Resumable[Table]:
    """Return the table that `settings` names. A bundled table is loaded on first use."""
    name = settings["data"]
    key = f"{OWN_TABLE}:{settings['table']}" if name == OWN_TABLE else name
    if key not in cache.tables:
        if name == OWN_TABLE:
            raise InputError("Your table is not open. A link never holds one: open its file again.")
        yield PackRequest(f"table-{name}")
        cache.tables[key] = bundled.load(name)
    table: Table = cache.tables[key]
    return table


def get_test_file(cache: TableCache, settings: Settings) -> bytes | None:
    """Return the content of the second file, if `settings` names one that is open."""
    return cache.test_files.get(settings["testfile"])


def get_default_column_codes(table: Table) -> str:
    """Return the setting `columns` that matches the reader's inference."""
    return "".join(c.kind[0] if c.left_out else c.kind[0].upper() for c in table.columns)


@dataclass(frozen=True)
class ColumnChoices:
    """What the settings that number columns say about a table."""

    target: Column
    column_codes: str  # one for each column: the initial of its kind, in upper case if it is used
    split_column: Column | None  # of the times, groups or marks, if one is named or found

    @staticmethod
    def from_settings(table: Table, settings: Settings) -> "ColumnChoices":
        column_count = len(table.columns)
        codes = list(settings["columns"] or get_default_column_codes(table))
        if len(codes) != column_count:
            raise InputError(
                f"“columns” has {len(codes)} letters for a table of {column_count} columns."
            )

        def get_column(key: str) -> Column | None:
            number: int = settings[key]
            if number > column_count:
                raise InputError(
                    f"“{key}” is column {number} of a table of {column_count} columns."
                )
            return table.columns[number - 1] if number else None

        split_column = get_column("splitby")
        if not split_column and settings["holdout"] == "marked":
            split_column = find_marker_column(table)
        if split_column and not settings["columns"] and settings["holdout"] in NON_FEATURE_HOLDOUTS:
            index = table.columns.index(split_column)
            codes[index] = codes[index].lower()
        target = get_column("target") or table[table.target]
        return ColumnChoices(target, "".join(codes), split_column)

    def list_marker_values(self, table: Table) -> tuple[str, ...]:
        """Return the values of the split column, which the setting `testvalue` numbers."""
        return (
            read_marker(self.get_typed_split_column(table)).categories if self.split_column else ()
        )

    def get_typed_split_column(self, table: Table) -> Column:
        assert self.split_column
        code = self.column_codes[table.columns.index(self.split_column)]
        return self.split_column.as_kind(KIND_BY_CODE[code.lower()])

    def get_typed_columns(self, table: Table) -> list[Column]:
        pairs = zip(table.columns, self.column_codes.lower(), strict=True)
        return [column.as_kind(KIND_BY_CODE[code]) for column, code in pairs]

    def build_dataset(
        self, table: Table, settings: Settings, test_file: bytes | None = None, repeat: int = 0
    ) -> Dataset:
        test_value, number = None, settings["testvalue"]
        if number and (values := self.list_marker_values(table)):
            if number > len(values):
                raise InputError(f"“testvalue” is value {number} of a column with {len(values)}.")
            test_value = values[number - 1]
        pairs = list(zip(table.columns, self.column_codes, strict=True))
        return prepare(
            table,
            self.target.name,
            settings["task"],
            features=[c.name for c, code in pairs if code.isupper() and c is not self.target],
            kinds={
                column.name: KIND_BY_CODE[code.lower()]
                for column, code in pairs
                if code.lower() != column.kind[0]
            },
            test_share=settings["split"],
            seed=settings["seed"],
            holdout=settings["holdout"],
            split_by=self.split_column.name if self.split_column else None,
            test_value=test_value,
            test_table=test_file,
            transform=settings["transform"],
            cutoff=float(settings["cutoff"]) if settings["cutoff"] else None,
            repeat=repeat,
        )
