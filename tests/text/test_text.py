import pytest

from trailbench.documents.tables.rows import typed_column
from trailbench.judging.rules.figures import find_figures
from trailbench.judging.rules.words import words_of
from trailbench.systems.tools.calculator import calculator
from trailbench.text.figures import stated_figures
from trailbench.text.folding import fold
from trailbench.text.numbers import parse_number
from trailbench.text.terms import terms


@pytest.mark.parametrize(
    ("digits", "language", "value"),
    [
        ("1,234", "english", 1234),
        ("1,234", "german", 1.234),
        ("1,234,567.5", "english", 1234567.5),
        ("1.234.567,5", "german", 1234567.5),
        ("0,125", "german", 0.125),
    ],
)
def test_rules_synthesis_tables_and_the_calculator_agree(digits, language, value):
    assert float(find_figures(digits, words_of(language))[0].size) == value
    assert stated_figures(digits, language)[0].size == value
    assert float(typed_column([digits], language)[1][0]) == value
    assert float(calculator(language).run(digits, None, None).note) == value


def test_what_is_no_number():
    assert [parse_number(digits, False) for digits in ("1.2.3", "1,2,3", ".", "")] == [None] * 4
    assert parse_number("1,5", False) == 1.5 and parse_number("1,5", False, strict=True) is None
    assert parse_number("12,34,567", False) == 1234567


def test_folding_keeps_each_character_in_place_and_takes_only_accents():
    assert fold("Zoë’s CAFÉ\nİ\xa0x") == "zoe's cafe i x"
    assert fold("강 が") == "강 が"


@pytest.mark.parametrize(
    ("question", "right", "wrong"),
    [
        ("class a shares", "Class A shares vote.", "A vote of Class B shares."),
        ("Item 1A", "Item 1A. Risks", "Item 1B. Comments"),
        ("仓库的租金是多少？", "仓库租金为每月五千元。", "码头的起重机很高。"),
        ("倉庫の家賃", "この倉庫の家賃は高い。", "港のクレーン。"),
        ("refurbishment", "The refur-bishment cost 9.", "The cost."),
        ("refurbishment", "The refur-\nbishment cost 9.", "The cost."),
        ("refurbishment", "The refur‐ \n  bishment cost 9.", "The cost."),
        ("refurbishment", "The refur\xadbishment cost 9.", "The cost."),
        ("Class B's rights", "Class B has rights.", "Class A has rights."),
        ("418", "418² people", "4182 people"),
    ],
)
def test_search_terms_tell_texts_apart(question, right, wrong):
    asked, *texts = map(set, terms([question, right, wrong]))
    assert len(asked & texts[0]) > len(asked & texts[1])
