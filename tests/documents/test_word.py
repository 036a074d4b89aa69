"""A Word file reads as Word shows it."""

import pytest

from support.files import paragraph, read, run, write_word


def text(body, **parts):
    return "".join(read(write_word("a.docx", body, **parts)).pages)


def math(words):
    return f"<m:r><m:t>{words}</m:t></m:r>"


def form_field(data):
    marks = (
        f'<w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar>',
        '<w:fldChar w:fldCharType="end"/>',
    )
    code = "FORMCHECKBOX" if "checkBox" in data else "FORMDROPDOWN"
    return f"<w:r>{marks[0]}</w:r><w:r><w:instrText> {code} </w:instrText></w:r><w:r>{marks[1]}</w:r>"


@pytest.mark.parametrize(
    ("runs", "shown"),
    [
        (run("$350") + run("1", '<w:vertAlign w:val="superscript"/>'), "$350¹"),
        (run("$350") + run("1", '<w:position w:val="6"/>'), "$350¹"),
        (run("10") + run("–3", '<w:vertAlign w:val="superscript"/>'), "10⁻³"),
        (run("100") + "<w:r><w:ptab/></w:r>" + run("200"), "100 200"),
        (run("100") + '<w:r><w:br w:type="page"/></w:r>' + run("200"), "100\n200"),
        (f"<w:r><w:ruby><w:rt>{run('とうきょう')}</w:rt><w:rubyBase>{run('東京')}</w:rubyBase></w:ruby></w:r>", "東京"),
        (f"<m:oMath>{math('r=')}<w:del>{math('3')}</w:del><w:ins>{math('4')}</w:ins></m:oMath>", "r=4"),
        (run("2") + run("nd", '<w:vertAlign w:val="superscript"/>'), "2nd"),
        (run("300", "<w:dstrike/>") + run(" 275", '<w:strike w:val="0"/>'), "~~300~~ 275"),
        (run("It is ") + f'<w:fldSimple w:instr="REF a">{run("8,800")}</w:fldSimple>', "It is 8,800"),
        (form_field("<w:checkBox><w:checked/></w:checkBox>") + run("Full cover"), "[x] Full cover"),
        (form_field("<w:checkBox/>") + run("Third party"), "[ ] Third party"),
        (form_field('<w:ddList><w:result w:val="1"/><w:listEntry w:val="A"/><w:listEntry w:val="B"/></w:ddList>'), "B"),
        (
            f"<m:oMath>{math('F=')}<m:f><m:num>{math('a+1')}</m:num><m:den>{math('2')}</m:den></m:f></m:oMath>",
            "F= (a+1)/2",
        ),
        (f"<m:oMath><m:sSup><m:e>{math('10')}</m:e><m:sup>{math('4')}</m:sup></m:sSup></m:oMath>", "10^4"),
    ],
)
def test_runs(runs, shown):
    assert text(paragraph(runs)) == shown


def test_hidden_text_is_left_out_and_named():
    style = '<w:style w:type="character" w:styleId="Note"><w:rPr><w:vanish/></w:rPr></w:style>'
    body = paragraph(run("The fee is 40.") + run(" Or 25.", "<w:vanish/>") + run(" Or 20.", '<w:rStyle w:val="Note"/>'))
    document = read(write_word("a.docx", body, style))
    assert (document.pages, list(document.caveats)) == (["The fee is 40."], ["hidden text left out"])


def test_headings_and_clauses_are_numbered_as_word_counts_them():
    forms = [("decimal", "%1."), ("decimal", "%1.%2"), ("lowerRoman", "(%3)")]
    levels = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/><w:numFmt w:val="{form}"/><w:lvlText w:val="{label}"/></w:lvl>'
        for n, (form, label) in enumerate(forms)
    )
    scheme, again = (
        '<w:abstractNumId w:val="0"/>',
        '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>',
    )
    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
        f'<w:num w:numId="1">{scheme}</w:num><w:num w:numId="2">{scheme}{again}</w:num>'
    )

    def listed(level, name=1):
        return f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{name}"/></w:numPr>'

    style = (
        f'<w:style w:type="paragraph" w:styleId="H1"><w:name w:val="heading 1"/><w:pPr>{listed(0)}</w:pPr></w:style>'
    )
    body = [("Scope", "H1"), ("a", None, listed(1)), ("Aside",), ("b", None, listed(1)), ("c", None, listed(2))]
    body += [("Fees", "H1"), ("d", None, listed(1)), ("e", None, listed(0, 2)), ("f", None, listed(0, 2))]
    shown = text("".join(paragraph(*each) for each in body), styles=style, numbering=numbering).split("\n\n")
    assert shown == ["# 1. Scope", "1.1 a", "Aside", "1.2 b", "(i) c", "# 2. Fees", "2.1 d", "7. e", "8. f"]


@pytest.mark.parametrize(
    ("look", "last"), [('<w:tblLook w:val="0480"/>', "2,150"), ('<w:tblLook w:firstRow="0"/>', "2,150"), ("", "Ines")]
)
def test_labels_and_values_get_no_header(look, last):
    rows = (("Tenant", "Quince"), ("Rent", last))
    cells = "".join(f"<w:tr>{''.join(f'<w:tc>{paragraph(cell)}</w:tc>' for cell in row)}</w:tr>" for row in rows)
    assert text(f"<w:tbl><w:tblPr>{look}</w:tblPr>{cells}</w:tbl>") == f"Tenant: Quince\nRent: {last}"


def test_a_writer_s_own_heading_style():
    style = '<w:style w:type="paragraph" w:styleId="C"><w:name w:val="Clause"/><w:pPr><w:outlineLvl w:val="1"/></w:pPr>'
    assert text(paragraph("Rent", "C"), styles=f"{style}</w:style>") == "## Rent"


@pytest.mark.parametrize(
    ("runs", "mark"),
    [(f"<w:moveFrom>{run('Old')}</w:moveFrom>", "<w:moveFrom/>"), (run("Old", "<w:vanish/>"), "<w:vanish/>")],
)
def test_a_clause_that_was_moved_or_hidden_takes_no_number(runs, mark):
    level = '<w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl>'
    numbering = f'<w:abstractNum w:abstractNumId="1">{level}</w:abstractNum>'
    numbering += '<w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>'
    listed = '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>'
    body = paragraph(runs, None, f"{listed}<w:rPr>{mark}</w:rPr>") + paragraph("Rent", None, listed)
    assert text(body, numbering=numbering) == "1. Rent"
