"""Evaluates a lesson's formulas on the student's run and on the lesson's comparison runs."""

import math
from collections.abc import Generator, Iterable
from typing import Any

from boosting_lab.lessons.figures import FIGURES, FigureContext, Style
from boosting_lab.lessons.formulas import Formula
from boosting_lab.lessons.lesson import Lesson, merge_settings
from boosting_lab.lessons.templates import Sentence, Template
from boosting_lab.runs.session import Resumable, Session
from boosting_lab.settings import SCHEMA, Settings, get_fit_settings, parse_settings
from boosting_lab.settings.comparison import get_comparison_settings

MAX_CACHED_FIGURES = 500

# Cache figures, not runs: a figure is one scalar, and each review requests the same ones.
_figure_cache: dict[tuple[object, ...], Any] = {}


class FigureEvaluator:
    """Resolves names such as `test_error` and `tree.test_error`, fitting each run on demand."""

    def __init__(
        self, session: Session, lesson: Lesson, settings: Settings, on_screen: bool = True
    ) -> None:
        self._lesson = lesson
        self.current = FigureContext(session, settings, lesson.spot, on_screen)
        self._contexts = {"": self.current}
        if settings["versus"]:
            on_screen = on_screen and settings["panel"] == "compare"
            self._contexts["versus"] = self.current.copy_with(
                get_comparison_settings(settings), on_screen
            )

    def evaluate_condition(self, condition: Formula | None) -> Resumable[bool]:
        """Compare figures at display precision, so that 12.0% never compares below 12.0%."""
        if condition is None:
            return True
        values = yield from self._compute_figures(condition.names)
        rounded = {name: _round_for_display(values[name], self._get_style(name)) for name in values}
        return bool(condition.compute_value(rounded))

    def evaluate_number(self, formula: Formula) -> Resumable[float]:
        return float(formula.compute_value((yield from self._compute_figures(formula.names))))

    def get_formula_style(self, formula: Formula) -> Style:
        """Return the style in which a placeholder would display `formula`."""
        return self._get_style(formula.names[0]) if formula.names else "exact"

    def render_template(self, template: Template | None) -> Resumable[Sentence]:
        if template is None:
            return []
        values = yield from self._compute_figures(template.names)
        return template.render_text(values, {name: self._get_style(name) for name in values})

    def resolve_name(self, name: str) -> tuple[FigureContext, str]:
        """Split `run.figure` into the run's context and the name of the figure or setting."""
        run_name, _, figure_name = name.rpartition(".")
        if run_name not in self._contexts:
            changes = self._lesson.runs[run_name]
            settings = merge_settings(get_fit_settings(self.current.settings), changes)
            self._contexts[run_name] = self.current.copy_with(parse_settings(settings))
        return self._contexts[run_name], figure_name

    def _compute_figures(self, names: Iterable[str]) -> Resumable[dict[str, Any]]:
        values = {}
        for name in names:
            values[name] = yield from compute_figure(*self.resolve_name(name))
        return values

    def _get_style(self, name: str) -> Style:
        return get_style(*self.resolve_name(name))


def get_style(context: FigureContext, name: str) -> Style:
    """Return the display style of a figure or setting, with "error" resolved for the task."""
    if name not in FIGURES:
        return "exact" if SCHEMA[name].range else "word"
    if FIGURES[name].style == "error":
        return "share" if context.settings["task"] == "classification" else "number"
    return FIGURES[name].style


def compute_figure(context: FigureContext, name: str) -> Resumable[Any]:
    """Return the value of a figure, or of the setting `name` if there is no such figure."""
    if name not in FIGURES:
        return context.settings[name]
    settings = context.settings
    view_values = (settings["round"], settings["splits"])  # the view settings that figures read
    cache_key = (name, *view_values, context.spot, *get_fit_settings(settings).items())
    # `seconds` is the only figure that a refit changes, and it must match the run on screen.
    if cache_key in _figure_cache and not (name == "seconds" and context.on_screen):
        return _figure_cache[cache_key]
    yield from context.fit()
    value = FIGURES[name].compute(context)
    value = (yield from value) if isinstance(value, Generator) else value
    if len(_figure_cache) >= MAX_CACHED_FIGURES:
        del _figure_cache[next(iter(_figure_cache))]
    _figure_cache[cache_key] = value if isinstance(value, str) else float(value)
    return _figure_cache[cache_key]


def _round_for_display(value: Any, style: Style) -> Any:
    if style in ("share", "number") and math.isfinite(value):
        return round(value, 3) if style == "share" else float(f"{value:.3g}")
    return value
