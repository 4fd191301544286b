"""Markdown tables, and the figures in them."""

from collections.abc import Iterable

from jobs import Outcome

Row = list[str]


def table(title: str, columns: Row, rows: Iterable[Row]) -> None:
    """Prints each row as soon as it is measured, and nothing if there is none."""
    for number, row in enumerate(rows):
        if number == 0:
            print(f"### {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
        print(f"| {' | '.join(row)} |", flush=True)
        title = ""
    if not title:
        print()


def duration(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{seconds * 1e6:.3g} µs"
    return f"{seconds * 1e3:.3g} ms" if seconds < 0.1 else f"{seconds:.3g} s"


def time_of(outcome: Outcome) -> str:
    if outcome.finished:
        return duration(outcome.seconds)
    if outcome.timed_out:
        return f"over {outcome.seconds:.0f} s"
    return f"{'gave up' if outcome.status == 3 else 'failed'} at {duration(outcome.seconds)}"


def memory_of(outcome: Outcome) -> str:
    return f"{outcome.mebibytes:.0f} MiB"


def ratio(above: Outcome, below: Outcome) -> str:
    """The ratio of two times. A timeout above makes it a lower bound."""
    if not below.finished or not (above.finished or above.timed_out):
        return "-"
    value = above.seconds / below.seconds
    return ("" if above.finished else "over ") + (f"{value:.3g}" if value < 100 else f"{value:.0f}")


def half_width(outcome: Outcome) -> float:
    """Of the certified interval for ln Z. While it is small, it is the relative error of Z."""
    lower, upper = outcome.answer.get("ln_lower"), outcome.answer.get("ln_upper")
    return float("inf") if lower is None or upper is None else float(upper - lower) / 2


def verdict(met: bool) -> str:
    return "yes" if met else "**no**"
