"""Sensitivity and specificity for polyps and instruments, by source, from the starter's evaluation.

python -m tests.benchmarks.presence reports/starter/predictions/starter/test.jsonl
"""

import argparse
import json
import re
from collections import defaultdict
from pathlib import Path

from scipy.stats import binomtest
from tabulate import tabulate

from models.answering.meaning import is_correct
from training.evaluation.predictions import IN_TEMPLATE


def share(marks):
    if not marks:
        return ""
    low, high = binomtest(sum(marks), len(marks)).proportion_ci(method="wilson")
    return f"{sum(marks) / len(marks):.2f} ({low:.2f} to {high:.2f}) of {len(marks)}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("predictions", type=Path)
    marks = defaultdict(lambda: {"yes": [], "no": []})
    for row in map(json.loads, parser.parse_args().predictions.read_bytes().splitlines()):
        if row["question_type"].endswith("_present") and row["wording"] == IN_TEMPLATE:
            source = re.sub(r"(-seq)?\d+$", "", row["video"])
            right = is_correct(row["prediction"], row["answer"], row["short_answer"])
            marks[row["question_type"], source][row["short_answer"]].append(right)
    rows = [[*key, share(some["yes"]), share(some["no"])] for key, some in sorted(marks.items())]
    print(tabulate(rows, ["Question", "Videos", "Sensitivity", "Specificity"], "github"))


if __name__ == "__main__":
    main()
