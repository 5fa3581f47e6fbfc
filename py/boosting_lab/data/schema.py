"""How a table was read, as plain data. A fitted model keeps it to read a second file alike."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal, get_args

from boosting_lab.data.target_transform import TargetTransform

Kind = Literal["numeric", "date", "categorical"]
KINDS: tuple[Kind, ...] = get_args(Kind)


@dataclass(frozen=True)
class ColumnSchema:
    """How one column was parsed.

    Attributes:
        decimal: The decimal mark; None if the column gave no evidence, as with plain integers.
        unit: The unit that was removed from the numbers, such as "kg" or "%"; "" if none.
        day_first: The date order; None if the column has no dates that depend on it.
        categories: The labels of a categorical column, in the order of their indices.
        missing: The codes that were read as missing, in addition to the standard ones.
    """

    name: str
    kind: Kind
    decimal: str | None = None
    unit: str = ""
    day_first: bool | None = None
    categories: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()


@dataclass(frozen=True)
class TableSchema:
    """How a model's training table was read.

    Attributes:
        features: The model's input columns, in order.
        target: The predicted column, if it came from the table.
        names: The names of all columns of the file, including unused ones.
        encoding: The encoding of a text file; None for a workbook.
        checksum: `Table.checksum`, to recognize the training file itself.
        target_transform: What the model predicts in place of the values of `target`.
    """

    features: tuple[ColumnSchema, ...]
    target: ColumnSchema | None = None
    names: tuple[str, ...] = ()
    has_header: bool = True
    encoding: str | None = None
    checksum: int | None = None
    target_transform: TargetTransform | None = None

    @property
    def columns(self) -> tuple[ColumnSchema, ...]:
        """The features, followed by the target if there is one."""
        return (*self.features, self.target) if self.target else self.features

    def to_dict(self) -> dict[str, Any]:
        """Return a dictionary that `json.dumps` accepts."""
        return asdict(self)

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> "TableSchema":
        """Invert `to_dict`, also after a round trip through JSON."""
        values = _convert_lists(fields)
        values["features"] = tuple(ColumnSchema(**_convert_lists(f)) for f in fields["features"])
        values["target"] = fields["target"] and ColumnSchema(**_convert_lists(fields["target"]))
        transform = fields.get("target_transform")
        values["target_transform"] = transform and TargetTransform(**transform)
        return cls(**values)


def _convert_lists(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {key: tuple(item) if isinstance(item, list) else item for key, item in fields.items()}
