"""Writes a subject's note in Markdown."""

from random import Random

from trailbench.datasets.builtin.chance import stream
from trailbench.datasets.builtin.network import Node
from trailbench.datasets.builtin.roster import Subject
from trailbench.datasets.builtin.templates import choose_wording, fill, load
from trailbench.resources import resource


def compose_note(seed: int, node: Node, *, brief: bool = False) -> str:
    """Return a note's text. A link is stated in its owner's note only, so following it backwards takes a search.

    A `brief` note leaves out the sentences that no question needs, so that three fit in a small reader's prompt.
    """
    subject, company = node.subject, node.report.company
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
        if decoy := node.decoys.get(name):
            sentences.append(say(link["decoy"], other=_mention(decoy.subject, rng)))
        # Shuffled, so that the first name in a passage is not always the right one.
        rng.shuffle(sentences)
        passages.append(" ".join(sentences))
    rng.shuffle(passages)
    cut = rng.randint(1, len(passages) - 1)
    paragraphs = [
        [say(wording["opening"], group=company.group), *passages[:cut]],
        passages[cut:],
        [say(aside) for aside in rng.sample(wording["asides"], rng.randint(2, 3) + (len(passages) < 5))],
    ]
    if brief:
        paragraphs = [passages]
    tags = [subject.kind, *([company.short_name.lower()] if "owner" in wording else [])]
    front = f"---\ntitle: {subject.title}\naliases: [{subject.alias}]\ntags: [{', '.join(tags)}]\n---"
    return "\n\n".join([front, f"# {subject.title}", *map(" ".join, paragraphs)]) + "\n"


def _mention(subject: Subject, rng: Random) -> str:
    wiki, relative = f"[[{subject.document}]]", f"[{subject.title}](../{subject.document}.md)"
    return rng.choice([wiki, wiki, relative, relative, subject.title, subject.alias])
