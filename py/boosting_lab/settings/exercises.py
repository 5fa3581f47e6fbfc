"""Settings for the exercises."""

from boosting_lab.settings.schema import Setting

# Text, to keep the list of exercises out of the first download. An unknown id opens the first.
SETTINGS = (Setting("exercise", "", "Exercise", "The id of the open exercise.", "view"),)
