"""Settings for comparing two configurations, for rerunning them, and for their code."""

from boosting_lab.settings.schema import Option, Setting, Settings


def _check_versus(text: str, settings: Settings) -> None:
    # Imported late: it parses settings, which needs the whole schema, this setting included.
    from boosting_lab.settings.comparison import get_comparison_settings

    get_comparison_settings({**settings, "versus": text})


SETTINGS = (
    Setting(
        "versus",
        "",
        "Second set-up",
        "A method, then any of its settings: `forest` or `gradient,depth_1,rate_0.5`.",
        "view",
        check=_check_versus,
    ),
    Setting("linear", False, "Linear model", "Compare shows it in place of set-up 2.", "view"),
    Setting("beyond", False, "Beyond the data", "With `linear`, widens both maps.", "view"),
    Setting("both", True, "Rerun both", "“Is it luck?” reruns the second set-up too.", "view"),
    Setting(
        "code",
        "loop",
        "Code shown",
        "The engine's own loop, or a program that repeats the run.",
        "view",
        options=(
            Option("loop", "The loop"),
            Option("lab", "This run"),
            Option("sklearn", "In scikit-learn"),
        ),
    ),
)
