"""The public surface of whichever Upcount this Python imports, as facts about subjects.

Each release's is kept beside this file. To write one, put that release's packages first on PYTHONPATH and run:

    python -m tests.compatibility.surface > tests/compatibility/VERSION.txt
"""

from collections import defaultdict
from itertools import chain

from tests.compatibility import contract, javascript, packages, service

SOURCES = (contract, service, packages, javascript)


def gathered(pairs):
    facts = defaultdict(set)
    for subject, some in pairs:
        facts[subject].update(some)
    return dict(facts)


def written(surface):
    return "".join(" | ".join([subject, *sorted(surface[subject])]) + "\n" for subject in sorted(surface))


def read(text):
    return {subject: set(facts) for subject, *facts in (line.split(" | ") for line in text.splitlines())}


def breaks(kept, now):
    """A fact is something that callers may rely on, unless it starts with "requires": that is a demand on them."""
    found = []
    for subject, facts in kept.items():
        if subject not in now:
            found.append(f"{subject} is gone")
            continue
        found += (f"{subject} has lost: {fact}" for fact in facts - now[subject] if not fact.startswith("requires "))
        found += (f"{subject} now {fact}" for fact in now[subject] - facts if fact.startswith("requires "))
    return sorted(found)


if __name__ == "__main__":
    print(written(gathered(chain.from_iterable(source.facts() for source in SOURCES))), end="")
