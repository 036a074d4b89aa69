"""Writes a subject's note in Markdown."""

from random import Random

from trailbench.datasets.builtin.chance import stream
from trailbench.datasets.builtin.network import NoteNode
from trailbench.datasets.builtin.roster import NoteSubject
from trailbench.datasets.builtin.templates import choose_wording, fill, load
from trailbench.resources import resource

# A note with fewer passages than this gets one more aside, to make up its length.
_FEW_PASSAGES = 5


def compose_note(seed: int, node: NoteNode, *, brief: bool = False) -> str:
    """Return a note's text. A link is stated in its owner's note only, so following it backwards takes a search.

    A `brief` note leaves out the sentences that no question needs, so that three fit in a small reader's prompt.
    """
    subject = node.subject
    company = node.report.company
    wording = load(resource("builtin/notes.yaml"))["kinds"][subject.kind]
    rng = stream(seed, subject.document, "note")

    def say(template: str, **values: str | int) -> str:
        return fill(choose_wording(template, rng), {"title": subject.title, **values})

    passages = [say(wording["clue"], clue=node.clue)]
    passages += [say(fact["says"], value=node.facts[name]) for name, fact in wording["facts"].items()]
    if "owner" in wording:
        passages.append(say(wording["owner"], company=company.name, year=str(node.report.year)))
    for name, link in wording["links"].items():
        sentences = [say(link["says"], other=_mention(node.links[name].subject, rng))]
        decoy = node.decoys.get(name)
        if decoy:
            sentences.append(say(link["decoy"], other=_mention(decoy.subject, rng)))
        # Shuffled, so that the first name in a passage is not always the right one.
        rng.shuffle(sentences)
        passages.append(" ".join(sentences))
    rng.shuffle(passages)

    cut = rng.randint(1, len(passages) - 1)
    opening = say(wording["opening"], group=company.group)
    aside_count = rng.randint(2, 3)
    if len(passages) < _FEW_PASSAGES:
        aside_count += 1
    asides = [say(aside) for aside in rng.sample(wording["asides"], aside_count)]
    paragraphs = [passages] if brief else [[opening, *passages[:cut]], passages[cut:], asides]

    tags = [subject.kind]
    if "owner" in wording:
        tags.append(company.short_name.lower())
    front_matter = f"---\ntitle: {subject.title}\naliases: [{subject.alias}]\ntags: [{', '.join(tags)}]\n---"
    body = [" ".join(paragraph) for paragraph in paragraphs]
    return "\n\n".join([front_matter, f"# {subject.title}", *body]) + "\n"


def _mention(subject: NoteSubject, rng: Random) -> str:
    """Name another note at random: mostly by a wiki link or a Markdown link, and else by its title or alias."""
    wiki = f"[[{subject.document}]]"
    relative = f"[{subject.title}](../{subject.document}.md)"
    return rng.choice([wiki, wiki, relative, relative, subject.title, subject.alias])
