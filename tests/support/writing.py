"""A scripted writer of questions."""

import re

from support.scripted import fields_of, text_of

CODES = {"heron": 4101, "otter": 5202, "badger": 6303, "marten": 7404}
PAGES = [f"The gate code of the {name} is {code}." for name, code in CODES.items()]


def propose(request, cited=1, **changes):
    """Asks for the code in the first source."""
    sources = re.findall(r"Source (\d+): .*\n(The gate code of the (\w+) is (\d+))", text_of(request))
    slots = fields_of(request)["evidence"]["properties"]
    evidence = {}
    for number, (slot, schema) in enumerate(slots.items()):
        source, quote, *_ = sources[min(number, cited - 1)]
        evidence[slot] = {"source": source} | ({"quotes": [quote]} if "quotes" in schema["properties"] else {})
    *_, name, code = sources[0]
    return {
        "evidence": evidence,
        "question": f"What code opens the {name}?",
        "reasoning": "SECRET",
        "answer": code,
    } | changes
