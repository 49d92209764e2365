"""Figures about what a group spends."""


def mean(amounts):
    if not amounts:
        raise ValueError("there are no amounts")
    return sum(amounts) / len(amounts)


def median(amounts):
    ordered = sorted(amounts)
    return ordered[len(ordered) // 2]


def largest(amounts, count=3):
    return sorted(amounts, reverse=True)[:count]
