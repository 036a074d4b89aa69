"""Links that a model chooses, from a closed list of candidates."""

from trailbench.models.billing.meter import Meter
from trailbench.models.chat import Chat
from trailbench.models.schemas import choice, record
from trailbench.records.forests import Link, Passport
from trailbench.resources import prompt
from trailbench.text.tokens import clip

CANDIDATES = 6
MOST_LINKS = 3
TITLE_TOKENS = 30


def propose_links(node: Passport, candidates: list[Passport], chat: Chat, meter: Meter) -> list[Link]:
    """Ask a model which of the candidates the node should link to.

    Candidates go by letters, so the schema allows no other target, and renumbering the forest changes no prompt.
    """
    lettered = dict(zip("ABCDEF", candidates, strict=False))
    listing = "\n".join(f"{letter}. {_described(candidate)}" for letter, candidate in lettered.items())
    reply = chat.ask(
        [
            {"role": "system", "content": prompt("forest_links", most=MOST_LINKS)},
            {"role": "user", "content": f"Node: {_described(node)}\n\nCandidates:\n{listing}"},
        ],
        record(related={"type": "array", "items": choice(lettered)}),
        meter,
    )
    chosen = [lettered[letter] for letter in dict.fromkeys(reply["related"])]
    return [Link(node.id, target.id, "model") for target in chosen[:MOST_LINKS]]


def _described(passport: Passport) -> str:
    return f"{clip(passport.title, TITLE_TOKENS)}: {passport.summary}"
