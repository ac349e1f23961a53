"""How the commands write numbers and times."""

from datetime import datetime


def counted(amount: int, thing: str) -> str:
    return f"{amount:,} {thing}{'' if amount == 1 else 's'}"


def local_time(timestamp: str) -> str:
    return f"{datetime.fromisoformat(timestamp).astimezone():%Y-%m-%d %H:%M}"


def encounters_and_campaigns(encounters: int, campaigns: int) -> str:
    return counted(encounters, "encounter") + (f" and {counted(campaigns, 'campaign')}" if campaigns else "")
