"""Open the user's files, describe a table for its preview, and copy it for an experiment."""

from dataclasses import dataclass

from boosting_lab.data import bundled
from boosting_lab.data.dataset import Dataset
from boosting_lab.data.tables import Table
from boosting_lab.data.tables.column import Column
from boosting_lab.data.tables.inference import Task, infer_task
from boosting_lab.data.tables.leaks import find_leaks_in_steps
from boosting_lab.data.tables.reader import read_in_steps
from boosting_lab.errors import InputError
from boosting_lab.rpc.handler import Attachment, PartialSettings, Responses, register_handler
from boosting_lab.runs.resumable import PackRequest, Resumable
from boosting_lab.runs.session import Session
from boosting_lab.runs.tables import (
    ColumnChoices,
    get_default_column_codes,
    get_test_file,
    load_table,
    load_table_dataset,
)
from boosting_lab.runs.tables.redaction import RedactedTable, redact_table
from boosting_lab.settings import parse_settings
from boosting_lab.settings.tables import OWN_TABLE, ReadOptions
from boosting_lab.utils.formatting import truncate_text

MAX_LEAK_WARNINGS = 3  # the next one shows when one is dropped


@dataclass(frozen=True)
class OpenFileRequest:
    key: str  # the value of the setting `table`
    options: ReadOptions
    attachment: Attachment


@dataclass(frozen=True)
class TableDefaults:
    """The settings `task` and `columns`, as inferred from a file."""

    task: Task
    column_codes: str


@register_handler
def open_file(session: Session, request: OpenFileRequest) -> Responses[TableDefaults]:
    session.cached_dataset = None
    session.evict_large_runs()
    yield PackRequest("reader")
    table = yield from read_in_steps(request.attachment.to_bytes(), **request.options)
    session.tables[f"{OWN_TABLE}:{request.key}"] = table
    yield TableDefaults(table.task, get_default_column_codes(table))


@dataclass(frozen=True)
class OpenTestFileRequest:
    key: str  # the value of the setting `testfile`
    attachment: Attachment


@register_handler
def open_test_file(session: Session, request: OpenTestFileRequest) -> None:
    session.test_files[request.key] = request.attachment.to_bytes()


@dataclass(frozen=True)
class CloseFileRequest:
    key: str


@register_handler
def close_file(session: Session, request: CloseFileRequest) -> None:
    session.tables.pop(f"{OWN_TABLE}:{request.key}", None)
    session.test_files.pop(request.key, None)
    session.cached_dataset = None  # its cache key may reference the table


@dataclass(frozen=True)
class PreviewTableRequest:
    settings: PartialSettings


@dataclass(frozen=True)
class ColumnPreview:
    name: str
    missing_count: int
    distinct_count: int
    left_out: str | None  # why the column is excluded by default
    task: Task  # the default if this column is the target
    examples: list[str]


@dataclass(frozen=True)
class LeakWarning:
    message: str
    name: str
    remaining_codes: str | None  # the setting `columns` without it; None if it is the only feature


@dataclass(frozen=True)
class TablePreview:
    row_count: int
    duplicate_count: int
    split: str | None  # which rows are the test rows, and why
    transform: str | None  # what is predicted, if the target is logged or cut
    marker_values: tuple[str, ...]  # the options of the setting `testvalue`
    leaks: list[LeakWarning]
    columns: list[ColumnPreview]
    target: int  # 1-based, like the setting
    column_codes: str  # the setting `columns`, explicit even when it is the default
    sheets: tuple[str, ...]
    notes: list[str]
    error_message: str | None  # why these choices cannot be fitted
    origin: bundled.BundledTable | None


@register_handler
def preview_table(session: Session, request: PreviewTableRequest) -> Responses[TablePreview]:
    settings = parse_settings(request.settings)
    table = yield from load_table(session, settings)
    choices = ColumnChoices.from_settings(table, settings)
    notes = [note.text for note in table.notes]
    split = transform = error_message = None
    marker_values: tuple[str, ...] = ()
    leaks = []
    try:
        if settings["holdout"] == "marked":
            marker_values = choices.list_marker_values(table)
        dataset = yield from load_table_dataset(session, settings, repeat=0)
        notes += dataset.notes
        assert dataset.split
        split = dataset.split.description
        if dataset.target_transform:
            transform = dataset.target_transform.describe_units(choices.target.name)
        leaks = yield from _build_leak_warnings(table, choices, dataset)
    except InputError as error:
        error_message = str(error)
    yield TablePreview(
        row_count=len(table),
        duplicate_count=table.duplicates,
        split=split,
        transform=transform,
        marker_values=marker_values,
        leaks=leaks,
        columns=[_build_column_preview(column) for column in choices.get_typed_columns(table)],
        target=table.columns.index(choices.target) + 1,
        column_codes=choices.column_codes,
        sheets=table.sheets,
        notes=[note for note in dict.fromkeys(notes) if note != transform],
        error_message=error_message,
        origin=bundled.CATALOGUE.get(settings["data"]),
    )


@register_handler
def list_leaks(session: Session, request: PreviewTableRequest) -> Responses[list[LeakWarning]]:
    settings = parse_settings(request.settings)
    table = yield from load_table(session, settings)
    dataset = yield from load_table_dataset(session, settings, repeat=0)
    choices = ColumnChoices.from_settings(table, settings)
    yield (yield from _build_leak_warnings(table, choices, dataset))


def _build_leak_warnings(
    table: Table, choices: ColumnChoices, dataset: Dataset
) -> Resumable[list[LeakWarning]]:
    warnings, codes = [], choices.column_codes
    leaks = yield from find_leaks_in_steps(dataset)
    for leak in leaks[:MAX_LEAK_WARNINGS]:
        index = table.names.index(leak.feature)
        remaining_codes = codes[:index] + codes[index].lower() + codes[index + 1 :]
        can_drop = len(dataset.features) > 1
        warnings.append(LeakWarning(str(leak), leak.feature, remaining_codes if can_drop else None))
    return warnings


@dataclass(frozen=True)
class RedactFileRequest:
    settings: PartialSettings
    options: ReadOptions


@register_handler
def redact_file(session: Session, request: RedactFileRequest) -> Responses[RedactedTable]:
    settings = parse_settings(request.settings)
    table = yield from load_table(session, settings)
    test_file = get_test_file(session, settings)
    yield (yield from redact_table(table, settings, request.options, test_file))


def _build_column_preview(column: Column) -> ColumnPreview:
    first_values = dict.fromkeys(filter(None, column.cells[:30].tolist()))
    return ColumnPreview(
        name=column.name,
        missing_count=column.missing,
        distinct_count=column.distinct_count,
        left_out=column.left_out,
        task=infer_task(column),
        examples=[truncate_text(cell, 24) for cell in list(first_values)[:3]],
    )
