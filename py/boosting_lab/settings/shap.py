"""Settings for the SHAP panel."""

from boosting_lab.settings.schema import Option, Range, Setting

SETTINGS = (
    Setting(
        "shap",
        "row",
        "SHAP page",
        "What the SHAP panel shows.",
        "view",
        options=(
            Option("row", "One row"),
            Option("why", "Worked out"),
            Option("all", "All rows"),
            Option("effect", "Dependence"),
        ),
    ),
    Setting(
        "shapfeature",
        0,
        "SHAP feature",
        "The number of the feature that is worked out or plotted.",
        "view",
        Range(0, 100_000, zero="largest"),
    ),
    Setting(
        "shapclass",
        0,
        "SHAP class",
        "Of three or more, the number of the class that is explained.",
        "view",
        Range(0, 1000, zero="auto"),
    ),
)
