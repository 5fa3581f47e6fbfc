"""Write the bundled table `sales`: a simulated time series with a trend, seasons and drift."""

import gzip
import math
import random
from datetime import date, timedelta
from pathlib import Path

OUTPUT_PATH = Path(__file__).parents[1] / "py/boosting_lab/data/bundled/sales.csv.gz"
FIRST_DAY = date(2022, 1, 1)
DAY_COUNT = 730
WEEKDAY_EFFECTS = {"Mon": -12, "Tue": -10, "Wed": -6, "Thu": 0, "Fri": 14, "Sat": 26, "Sun": -12}


def simulate_sales() -> str:
    """Return the table as CSV."""
    generator = random.Random(1)
    lines, drift = ["date,weekday,temperature,promotion,sales"], 0.0
    for index in range(DAY_COUNT):
        day = FIRST_DAY + timedelta(index)
        weekday, weekday_effect = list(WEEKDAY_EFFECTS.items())[day.weekday()]
        temperature = 12 - 9 * math.cos(2 * math.pi * (index - 20) / 365) + generator.gauss(0, 3)
        has_promotion = generator.random() < 0.15
        drift = 0.97 * drift + generator.gauss(0, 2)
        level = 150 + 0.25 * index + drift
        sales = level + weekday_effect + temperature + 30 * has_promotion + generator.gauss(0, 8)
        promotion = "yes" if has_promotion else "no"
        lines.append(f"{day},{weekday},{temperature:.1f},{promotion},{sales:.0f}")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    OUTPUT_PATH.write_bytes(gzip.compress(simulate_sales().encode(), mtime=0))
