"""Divides a bill."""


def split(total, people):
    """Gives each person's share of the total, in cents."""
    share = round(total / len(people))
    return {name: share for name in people}
