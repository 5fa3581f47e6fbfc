"""Read tabular files, and turn them into data sets.

decoding, text, workbook    file formats -> records; also arff, orange and sheet_metadata
layout, header, row_filter  records -> a Grid of named text columns; loading is the entry point
cells, row_hashing          cells as slices of one buffer; grouping equal rows
numbers, dates, labels      parsers and rules for cells; decimals is the bulk path for plain numbers
parsing, column             cells -> a typed Column
missing_codes, inference    sentinel values; excluded columns, the target and the task
reader, table               all of the above -> a Table
datasets, split_columns     a Table -> a Dataset to fit; leaks checks its features
conversion                  parsing a second file by the schema (data/schema.py) of the first
alignment, table_array      the second file as rows for a Dataset's model, or for an estimator
"""

from boosting_lab.data.schema import TableSchema
from boosting_lab.data.tables.alignment import align, align_to_schema
from boosting_lab.data.tables.datasets import prepare
from boosting_lab.data.tables.leaks import find_leaks
from boosting_lab.data.tables.reader import read_aligned, read_aligned_in_steps, read_table
from boosting_lab.data.tables.table import Table
from boosting_lab.data.tables.writing import write_csv

__all__ = [
    "Table",
    "TableSchema",
    "align",
    "align_to_schema",
    "find_leaks",
    "prepare",
    "read_aligned",
    "read_aligned_in_steps",
    "read_table",
    "write_csv",
]
