"""A corpus that is not in its set language."""

import pytest

from support.commands import trailbench, write
from trailbench.text.detection import language_warning

SENTENCES = {
    "english": "The ships that left in the morning were not seen again, and their crews have been missing since. ",
    "portuguese": "Os navios que saíram pela manhã não foram vistos, e as suas tripulações ainda estão com eles. ",
    "spanish": "Los barcos que salieron por la mañana no fueron vistos, y sus tripulaciones están en el mar. ",
    "french": "Les navires qui sont partis le matin ne sont pas revenus, et leurs équipages sont dans la mer. ",
    "german": "Die Schiffe, die am Morgen fuhren, sind nicht mehr da, und ihre Leute sind noch auf dem Meer. ",
    "italian": "Le navi che sono partite nella mattina non sono tornate, e gli equipaggi sono anche nel mare. ",
    "dutch": "De schepen die in de ochtend vertrokken zijn niet gezien, en hun mensen zijn nog op het water. ",
}


@pytest.mark.parametrize("actual", SENTENCES)
def test_each_language_is_told_from_each_other(actual):
    for language in SENTENCES:
        warning = language_warning([[SENTENCES[actual] * 20]], language)
        assert warning is None if language == actual else f"Set `language: {actual}`" in warning


def test_a_mixed_corpus_and_one_of_few_words_are_not_named():
    assert language_warning([[SENTENCES["english"] * 20], [SENTENCES["portuguese"] * 20]], "english") is None
    assert language_warning([["Rio de Janeiro, 12, da Silva"]], "english") is None


def test_the_report_and_doctor_name_it(project):
    write("docs/navios.txt", SENTENCES["portuguese"] * 20)
    project.run_here()
    assert "reads as Portuguese" in project.failures
    assert "mine: It reads as Portuguese" in trailbench("doctor", "--configfile", "mine.yaml").output
