"""Settings for the decision threshold."""

from boosting_lab.settings.schema import Range, Setting

_CLASSES = {"task": ("classification",)}

SETTINGS = (
    Setting(
        "threshold",
        0.5,
        "Threshold",
        "The probability above which the Threshold panel predicts the positive class.",
        "view",
        Range(0, 1, step=0.001),
        when=_CLASSES,
    ),
    Setting(
        "positive",
        0,
        "Positive class",
        "Its number, in the Threshold panel. Auto is a table's rare class, or else the second.",
        "view",
        Range(0, 1000, zero="auto"),
        when=_CLASSES,
    ),
    *(
        Setting(
            key,
            1.0,
            f"False {outcome} cost",
            f"The cost of one false {outcome}.",
            "view",
            Range(0.1, 100, step=0.1, log=True),
            when=_CLASSES,
            unbounded=True,
        )
        for key, outcome in (("fpcost", "positive"), ("fncost", "negative"))
    ),
)
