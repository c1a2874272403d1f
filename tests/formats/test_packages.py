"""Slides, sheets, OpenDocument and EPUB, read back by other libraries."""

import io
import re
import subprocess

import office_files
import openpyxl
import pptx
import pytest
from conftest import BINARY
from document_structure import structure
from office_files import odf_package, saved, zipped
from openpyxl.worksheet.table import Table
from package_structure import parts_of

CAR = [("She bought a ", "red", " car.")]
DOOR, PORTE = "The door is open.", "La porte est ouverte."
CAT, CHAT = "The cat is black.", "Le chat est noir."


def translate(regard, name, content, *flags):
    (regard.folder / name).write_bytes(content)
    regard("-i", name, "-o", f"fr-{name}", *flags)
    return (regard.folder / f"fr-{name}").read_bytes()


@pytest.mark.parametrize("name", ["pptx", "xlsx", "odf", "epub"])
def test_hostile_translations_leave_the_structure(name):
    source = getattr(office_files, f"{name}_file")([*CAR, ("", "All", " of it\nand more")])
    for seed in range(10):
        output = subprocess.check_output(
            [BINARY.parent / "tests/splice", name, str(seed)], input=source
        )
        assert output != source and structure(name, output) == structure(name, source), seed
        for part in parts_of(output).values():  # Office refuses a run with two texts
            assert not re.search(rb"</(a:)?t><(a:)?t\b", part)


def test_slides_and_notes(regard):
    show = pptx.Presentation(io.BytesIO(translate(regard, "a.pptx", office_files.pptx_file(CAR))))
    paragraph = show.slides[0].placeholders[1].text_frame.paragraphs[1]
    assert paragraph.text == "Elle a acheté une voiture rouge."
    assert [run.text for run in paragraph.runs if run.font.bold] == ["rouge"]
    assert show.slides[0].notes_slide.notes_text_frame.text == "La maison est petite."


def test_every_word_of_an_opendocument_keeps_a_format(regard):
    content = parts_of(translate(regard, "a.odt", office_files.odf_file(CAR)))[
        "content.xml"
    ].decode()
    (paragraph,) = re.findall("<text:p>(.*)</text:p>", content)
    span = r'<text:span text:style-name="(\w+)">([^<]*)</text:span>'
    assert re.sub(span, "", paragraph) == ""
    assert re.findall(span, paragraph) == [
        ("Large", "Elle a acheté une voiture "),
        ("Bold", "rouge"),
        ("Large", "."),
    ]


def test_a_book(regard):
    parts = parts_of(translate(regard, "a.epub", office_files.epub_file(CAR)))
    assert next(iter(parts)) == "mimetype"
    for text in ["La petite maison", "The garden club", "<dc:language>fr<"]:
        assert text in parts["book/book.opf"].decode()
    assert "voiture rouge" in parts["book/toc.ncx"].decode()
    assert (
        b'lang="fr"' in parts["book/text/part 1.xhtml"]
        and b"<b>rouge</b>" in parts["book/text/part 1.xhtml"]
    )


def workbook(rows, table=None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    if table:
        book.active.add_table(Table(displayName="Stock", ref=table))
    return saved(book)


def rows_of(content):
    return [list(row) for row in openpyxl.load_workbook(io.BytesIO(content)).active.values]


def test_a_sheet_keeps_its_data_and_what_formulas_depend_on(regard):
    rows = [
        ["Code", "Colour", "State", "Count"],
        ["A-1", "Red", "Open", 1.5],
        ["B-2", DOOR, "Closed", '=COUNTIF(C:C,"open")'],
    ]
    heading, first, second = rows_of(translate(regard, "a.xlsx", workbook(rows, "A1:D3")))
    assert heading == rows[0] and first == ["A-1", "Rouge", "Open", 1.5]
    assert second[:2] == ["B-2", PORTE] and second[3] == rows[2][3]


def test_cells_that_steer_a_formula_stay(regard):
    texts = ["Sheet", "<>Cancelled", "Cancelled", "January", "Dinner*", "Dinner in town", DOOR]
    formulas = ['=INDIRECT(A1&"!B2")', '=TEXT(NOW(),"mmmm")', '=SEARCH("the",F9)', "=1", "=1", "=1"]
    source = workbook(zip(texts, [*formulas, 1], strict=True))
    assert [row[0] for row in rows_of(translate(regard, "a.xlsx", source))] == [*texts[:-1], PORTE]


@pytest.mark.parametrize("cells", ["A:A", "Notes", "Stock[Note]", "OFFSET(B1,0,-1)"])
def test_a_search_keeps_the_cells_that_it_may_read(regard, cells):
    source = workbook([[DOOR, f'=SUMIF({cells},"*door*",C1:C2)']])
    assert rows_of(translate(regard, "a.xlsx", source))[0][0] == DOOR


@pytest.mark.parametrize(
    "formula",
    [
        '=COUNTIF(A:A,"The*open.")',
        '=COUNTIF(A:A,"T*")',
        '=COUNTIF(A:A,"The do?r is open.")',
        '=COUNTIF(A:A,"The"&"*")',
        '=SUMPRODUCT(--ISNUMBER(SEARCH({"gate","do"},A1)))',
        '=EXACT(LEFT(A1,3),"The")',
        '=COUNTIF(A:A,"*door"&" is*")',
        '=IF(ISNUMBER(SEARCH("door",A1)),"A","B")',
        '=IF(LEFT(A1,1)="T",1,0)',
    ],
)
def test_wildcards_keep_the_cells_that_they_match(regard, formula):
    source = workbook([[DOOR, formula], ["A cat is black.", 1]])
    first, second = rows_of(translate(regard, "a.xlsx", source))
    assert first[0] == DOOR and "chat" in second[0]


def test_a_text_that_stays_in_one_column_stays_where_it_is_looked_up(regard):
    rows = [["Supplier", "Amount", "Best"], ["Green Garden", "=SUMIF(A:A,C2)", "Green Garden"]]
    assert rows_of(translate(regard, "a.xlsx", workbook(rows)))[1] == rows[1]


@pytest.mark.parametrize(
    ("formula", "needs_order"),
    [
        ("=VLOOKUP(D1,$A$2:$B$4,2)", True),
        ("=IF(D1=1,VLOOKUP(TRIM(D1),Sheet!A:B,MAX(1,2),TRUE),0)", True),
        ("=MATCH(D1,A2:A4)", True),
        ("=LOOKUP(D1,Stock[Food])", True),
        ("=VLOOKUP(D1,A2:B4,2,FALSE)", False),
        ("=MATCH(D1,A2:A4,0)", False),
        ("=VLOOKUP(D1,B2:C4,2)", False),
    ],
)
def test_keys_that_a_lookup_needs_in_order_stay(regard, formula, needs_order):
    rows = [["Food", "Price", formula], ["Bread", 1], ["Cheese", 2], ["Water", 3]]
    output = rows_of(translate(regard, "a.xlsx", workbook(rows, "A1:B4")))
    assert output[3][0] == ("Water" if needs_order else "Eau")


@pytest.mark.parametrize(
    "formula",
    [
        '=COUNTIF(A:A,"*"&B1&"*")',
        "=ISNUMBER(SEARCH(LOWER($B$1),A1))",
        "=SUMPRODUCT(--ISNUMBER(FIND(Sheet!B1:B3,A1)))",
    ],
)
def test_a_search_for_the_text_of_a_cell_keeps_both(regard, formula):
    source = workbook([[DOOR, "door", formula], [CAT, 1, 1]])
    first, second = rows_of(translate(regard, "a.xlsx", source))
    assert first[:2] == [DOOR, "door"] and second[0] == CHAT


@pytest.mark.parametrize("formula", ["=MATCH(D1,Stock[Food])", "=VLOOKUP(D1,B:C,2)"])
def test_sorted_keys_may_be_below_a_title_and_in_any_column(regard, formula):
    foods = [[1, "Bread"], [2, "Cheese"], [3, "Water"]]
    source = workbook([[formula, "Price list"], ["No", "Food"], *foods], "A2:B5")
    assert rows_of(translate(regard, "a.xlsx", source))[2:] == foods


def test_texts_that_formulas_compare_stay_equal_or_different(regard):
    texts = [DOOR, "The door's open.", DOOR.upper(), "The gate is open.", "The door's open.", DOOR]

    def equalities(cells):
        return [[one.lower() == other.lower() for other in cells] for one in cells]

    def translated(name, formula):
        source = workbook([[1, text, formula] for text in texts])
        return [row[1] for row in rows_of(translate(regard, name, source))]

    assert equalities(translated("a.xlsx", "=SUM(A:A)")) != equalities(texts)
    assert equalities(translated("a.xlsx", "=SUMIF(B:B,B1,A:A)")) == equalities(texts)
    first = translated("b.xlsx", "=SUMIF(B:B,B1,A:A)")
    assert equalities(first) == equalities(texts) and first[0] != texts[0]
    texts[:0] = ["The door is opened.", "The door stands open.", DOOR.lower()]
    second = translated("b.xlsx", "=SUMIF(B:B,B1,A:A)")
    assert equalities(second) == equalities(texts) and second[3:] == first


def test_a_translation_does_not_become_what_a_formula_looks_for(regard):
    source = workbook([[DOOR, '=COUNTIF(A:A,"La*")'], [CAT, 1]])
    (regard.folder / "a.xlsx").write_bytes(source)
    assert f"mistake '{PORTE}'" in regard.run("-i", "a.xlsx", "-o", "fr.xlsx").stderr
    output = rows_of((regard.folder / "fr.xlsx").read_bytes())
    assert [row[0] for row in output] == [DOOR, CHAT]


def after_correction(regard, texts, corrected, new_texts):
    """The texts and the messages of a second run on a sheet that compares them."""

    def sheet(cells):
        return workbook([[1, text, "=B1=B2"] for text in cells])

    translate(regard, "a.xlsx", sheet(texts))
    (regard.folder / "fr-a.xlsx").write_bytes(sheet(corrected))
    (regard.folder / "a.xlsx").write_bytes(sheet(new_texts))
    messages = regard.run("-i", "a.xlsx", "-o", "fr-a.xlsx").stderr
    return [row[1] for row in rows_of((regard.folder / "fr-a.xlsx").read_bytes())], messages


def test_a_person_may_give_a_cell_the_words_of_another(regard):
    corrected = ["Entrez.", PORTE, "Miaou."]
    texts = [DOOR, "The door's open.", CAT]
    assert after_correction(regard, texts, corrected, texts[::-1])[0] == corrected[::-1]


def test_cells_that_a_person_has_moved_are_no_corrections(regard):
    output, _ = after_correction(regard, [DOOR, CAT], [CHAT, PORTE], [DOOR, CAT, DOOR])
    assert output == [PORTE, CHAT, PORTE]


def test_corrections_that_join_two_texts_stay_with_a_warning(regard):
    output, messages = after_correction(regard, [DOOR, CAT], ["Oui.", "Oui."], [CAT, DOOR])
    assert output == ["Oui.", "Oui."] and "stands for two different texts" in messages


@pytest.mark.parametrize("key", ['=A1&" "&B1', '=CONCATENATE(A1," ",B1)'])
def test_the_parts_of_a_key_stay_with_the_key_and_a_warning(regard, key):
    rows = [["Shirt", "Red", key, "Shirt Red", "=COUNTIF(C:C,D1)", DOOR]]
    (regard.folder / "a.xlsx").write_bytes(workbook(rows))
    assert "depend on 'Shirt'" in regard.run("-i", "a.xlsx", "-o", "fr.xlsx").stderr
    assert rows_of((regard.folder / "fr.xlsx").read_bytes()) == [[*rows[0][:5], PORTE]]


@pytest.mark.parametrize("currency", ["EUR", "USD", "GBP"])
def test_a_correction_may_look_like_a_code(regard, currency):
    rows = [[1, "USD", DOOR], [2, "EUR", "Value added tax"]]
    translate(regard, "a.xlsx", workbook(rows))
    (regard.folder / "fr-a.xlsx").write_bytes(workbook([[1, "USD", PORTE], [2, "EUR", "TVA"]]))
    rows[0][0], rows[1][1] = 3, currency
    output = rows_of(translate(regard, "a.xlsx", workbook(rows)))
    assert output == [[3, "USD", PORTE], [2, currency, "TVA"]]
    assert "USD" not in (regard.folder / ".regard-review.txt").read_text()


def test_a_csv_file_that_was_saved_with_semicolons_keeps_them(regard):
    source = f'id,Note\n1,{DOOR}\n2,"Yes, it is."\n'
    translate(regard, "a.csv", source.encode())
    saved_again = f"id;Note\n1;{PORTE}\n2;Oui, oui.\n"
    (regard.folder / "fr-a.csv").write_text(saved_again)
    assert translate(regard, "a.csv", source.encode()).decode() == saved_again
    output = translate(regard, "a.csv", f"{source}3,The cat is black.\n".encode()).decode()
    assert output.replace('"', "") == saved_again + "3;Le chat est noir.\n"
    regard("-i", "a.csv", "-o", "fr-a.csv", "--check")


def test_columns_of_a_sheet_that_share_their_strings(regard):
    def shared(number):
        return f'<c t="s"><v>{number}</v></c>'

    strings = "".join(f"<si><t>{text}</t></si>" for text in ["English", "French", DOOR])
    space = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    parts = {name: part.decode() for name, part in parts_of(workbook([])).items()}
    parts["xl/sharedStrings.xml"] = f'<sst {space} uniqueCount="3">{strings}</sst>'
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    override = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/></Types>'
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace("</Types>", override)
    rows = f"<row>{shared(0)}{shared(1)}</row><row>{shared(2)}{shared(2)}</row>"
    parts["xl/worksheets/sheet1.xml"] = (
        f"<worksheet {space}><sheetData>{rows}</sheetData></worksheet>"
    )
    for name, column in [("a.xlsx", "french"), ("b.xlsx", "B")]:
        output = translate(regard, name, zipped(parts), "--columns", column)
        assert rows_of(output) == [["English", "French"], [DOOR, PORTE]]
    assert "no column 'German'" in regard.error(
        "-i", "a.xlsx", "-o", "c.xlsx", "--columns", "German"
    )


def test_columns_of_an_opendocument_sheet_that_repeat_a_cell(regard):
    cell = '<table:table-cell table:number-columns-repeated="3">'
    cell += f"<text:p>{DOOR}</text:p></table:table-cell>"
    source = odf_package(
        "spreadsheet", f"<table:table><table:table-row>{cell}</table:table-row></table:table>"
    )
    content = parts_of(translate(regard, "a.ods", source, "--columns", "B"))["content.xml"].decode()
    assert re.findall(r'repeated="(\d)"><text:p>(.*?)<', content) == [
        ("1", DOOR),
        ("1", PORTE),
        ("1", DOOR),
    ]


def test_columns_of_a_csv_file(regard):
    table = f"Export of 2 rows\n\nkey;Title;Body\r\nRed car;{DOOR};{DOOR}\r\n"
    for columns in ["title", "B"]:
        output = regard("--format", "csv", "--columns", columns, input=table)
        assert output == table.replace(DOOR, PORTE, 1)
    assert regard("--format", "csv", "--columns", "Title,C", input=table) == table.replace(
        DOOR, PORTE
    )
    assert "for tables" in regard.error("--columns", "B", DOOR, status=2)


def test_a_corrected_cell_outlasts_a_new_row(regard):
    translate(regard, "a.xlsx", workbook([[1, DOOR], [2, CAT]]))
    (regard.folder / "fr-a.xlsx").write_bytes(workbook([[1, "Entrez !"], [2, CHAT]]))
    source = workbook([[0, "The house is small."], [1, DOOR], [2, CAT]])
    texts = [text for _, text in rows_of(translate(regard, "a.xlsx", source))]
    assert texts == ["La maison est petite.", "Entrez !", CHAT]


def test_a_folder_takes_tables_and_settings_only_when_asked(regard):
    names = {
        "a.yml": f"a: {DOOR}",
        "a.csv": DOOR,
        "a.properties": f"a={DOOR}",
        "a.strings": f'a="{DOOR}";',
    }
    (regard.folder / "en").mkdir()
    for name, text in names.items():
        (regard.folder / "en" / name).write_text(text)

    def translated():
        return {name for name in names if PORTE in (regard.folder / "fr" / name).read_text()}

    regard("-i", "en", "-o", "fr")
    assert translated() == {"a.strings"}
    regard("-i", "en", "-o", "fr", "--include", "*.yml", "--include", "*.csv")
    assert translated() == {"a.strings", "a.yml", "a.csv"}


def test_a_pdf_is_refused_with_the_line_that_does_the_job(regard):
    (regard.folder / "it's.pdf").write_bytes(b"%PDF-1.4")
    assert r"pdftotext 'it'\''s.pdf' - | regard --format text" in regard.error("-i", "it's.pdf")
