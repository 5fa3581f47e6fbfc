"""The settings schema and the data set thumbnails, as TypeScript for the page's build."""

import json
from dataclasses import replace

import numpy as np

from boosting_lab.data.generated import (
    AXIS_LIMIT,
    CURVES,
    FIRST_ADDED_ID,
    MAX_EDITS,
    SHAPES,
    generate_dataset,
)
from boosting_lab.ensembles import LOSSES, METHODS, METRICS
from boosting_lab.rpc.serialization import convert_to_json, to_camel_case
from boosting_lab.settings import LINK_VERSION, SCHEMA
from boosting_lab.settings.migrations import MIGRATIONS
from boosting_lab.settings.schema import Setting

# The JSON form of the dataclasses in settings/schema.py and settings/migrations.py. The generated
# constants are declared with these types, so tsc fails if the two disagree.
SCHEMA_TYPES = """
export type Value = string | number | boolean;
export type Condition = Partial<Record<keyof Settings, Value[]>>;
export interface Option { value: string; label: string; help: string; when: Condition }
export interface Range { low: number; high: number; step: number; log: boolean; zero: string }
export interface Setting {
  key: keyof Settings;
  default: Value;
  label: string;
  help: string;
  group: "source" | "data" | "method" | "more" | "view";
  range: Range | null;
  options: Option[];
  when: Condition;
  specialDefaults: [Condition, Value][];
  ignoresUnavailableOptions: boolean;
  unbounded: boolean;
  private: boolean;
  check: null;
}
export interface Migration {
  version: number;
  when: Condition;
  settings: Partial<Settings>;
  readOptions: Record<string, Value>;
}
"""


def generate_typescript() -> str:
    fields = "".join(f"  {key}: {_format_type(setting)};\n" for key, setting in SCHEMA.items())
    schema = {key: convert_to_json(replace(setting, check=None)) for key, setting in SCHEMA.items()}
    methods = {name: {"title": spec.title, **_get_flags(spec)} for name, spec in METHODS.items()}
    losses = {name: _get_flags(loss_class) for name, loss_class in LOSSES.items()}
    metrics = {key: {"label": m.label, **_get_flags(m)} for key, m in METRICS.items()}
    thumbnails = {name: _build_thumbnail(name) for name in (*SHAPES, *CURVES)}
    return (
        "// Written by boosting_lab.rpc.codegen. Change the Python, not this file.\n"
        f"{SCHEMA_TYPES}"
        f"export interface Settings {{\n{fields}}}\n"
        f"export const LINK_VERSION = {LINK_VERSION};\n"
        f"export const MIGRATIONS: Migration[] = {json.dumps(convert_to_json(MIGRATIONS))};\n"
        f"export const METHODS = {json.dumps(methods)};\n"
        f"export const LOSSES = {json.dumps(losses)};\n"
        f"export const METRICS = {json.dumps(metrics)};\n"
        f"export const FIRST_ADDED_ID = {FIRST_ADDED_ID};\n"
        f"export const MAX_EDITS = {MAX_EDITS};\n"
        f"export const SCHEMA: Record<keyof Settings, Setting> = {json.dumps(schema)};\n"
        f"export const THUMBNAILS: Record<string, number[][]> = {json.dumps(thumbnails)};\n"
    )


def _get_flags(entry: object) -> dict[str, bool]:
    """The capability flags of a method, a loss or a metric: its boolean attributes."""
    values = {name: getattr(entry, name) for name in dir(entry) if not name.startswith("_")}
    return {to_camel_case(name): v for name, v in values.items() if isinstance(v, bool)}


def _format_type(setting: Setting) -> str:
    if setting.options:
        return " | ".join(json.dumps(option.value) for option in setting.options)
    return {bool: "boolean", str: "string"}.get(type(setting.default), "number")


def _build_thumbnail(name: str) -> list[list[int]]:
    """Points as [x, y, class] in a 100 x 100 square, with y pointing down."""
    is_curve = name in CURVES
    rows = generate_dataset(
        name, points=70 if is_curve else 220, noise=0.2 if name == "blobs" else 0.08
    ).train
    heights, labels = (rows.y * 1.3, np.zeros(len(rows))) if is_curve else (rows.X[:, 1], rows.y)
    x, y = (
        50 + 50 * rows.X[:, 0] / AXIS_LIMIT,
        50 - 50 * np.clip(heights / AXIS_LIMIT, -0.9, 0.9),
    )
    points: list[list[int]] = np.column_stack([x, y, labels]).round().astype(int).tolist()
    return points
