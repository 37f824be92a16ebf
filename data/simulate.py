"""Write the simulated sheep and donkey files: python data/simulate.py"""

from pathlib import Path

import numpy as np
import pandas as pd

rng = np.random.default_rng(2019)


def about(mean, sd, count=None):
    return np.rint(rng.normal(mean, sd, count)).astype(int)


girth = about(75, 7.5, 60)
sheep = pd.DataFrame({"weight": about(-44 + girth, 2.5), "girth": girth})

size, male = rng.normal(size=350), rng.random(350) < 0.6
heart, length = about(112 + 6 * size, 2.5), about(82 + 5 * size, 3.5)
donkey = pd.DataFrame(
    {
        "Donkey": [f"sim{i + 1}" for i in range(350)],
        "Sex": np.where(male, "male", "female"),
        "Age": np.clip(about(7.5 + size, 3), 1, 16),
        "Bodywt": about(-210 + 2.3 * heart + 0.9 * length + 1.5 * male, 9),
        "Heartgirth": heart,
        "Umbgirth": about(131 + 8 * size, 6),
        "Length": length,
        "Height": about(103 + 4 * size, 3.5),
    }
)

for name, table in (("sheep", sheep), ("donkey", donkey)):
    table.to_csv(Path(__file__).with_name(f"{name}_simulated.tsv"), sep="\t", index=False)
