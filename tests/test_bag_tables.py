"""Tables, bags and labels."""

import io

import openpyxl
import pandas as pd
import pytest

import graphbag
from graphbag.loaders.values import number
from samples import NITRO_OPTIONS, contents

TABLE = "id,smiles,pool,hit\n007,CC,1e3,yes\nNA,CO,1e3,\n3,CN,NA,no\n4,CS,b,\n"


def workbook(rows):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def frame():
    return pd.read_csv(io.StringIO(TABLE), dtype=str, keep_default_na=False)


def test_ids_stay_text_and_blanks_never_conflict(write):
    data = graphbag.read(write("a.csv", TABLE), **NITRO_OPTIONS, negative="no")
    assert data.ids.tolist() == ["007", "NA", "3", "4"]
    assert dict(zip(data.bag_ids, data.labels, strict=True)) == {
        "1e3": "positive",
        "NA": "negative",
        "b": "unlabeled",
    }
    assert data.notes == (
        "Read 'yes' as positive (1); 'no' as negative (1); blank as no label (2).",
    )


@pytest.mark.parametrize(
    ("filename", "content"),
    [
        ("semicolons.csv", TABLE.replace(",", ";")),
        ("tabs.txt", TABLE.replace(",", "\t")),
        ("windows.csv", "\ufeff" + TABLE.replace("\n", "\r\n")),
        ("headers.csv", TABLE.replace("id,smiles,pool,hit", " ID , SMILES ,Pool,HIT")),
        ("padded.csv", TABLE.replace(",", " , ").replace("yes", "YES")),
        ("empty rows.csv", TABLE.replace("\n", "\n,,,\n\n")),
        ("title.csv", "Pools, spring; all of them\n\n" + TABLE),
        ("excel.csv", "sep=;\n" + TABLE.replace(",", ";").replace("\n", ";\n")),
        ("book.xlsx", workbook([["Pools"], [], *(line.split(",") for line in TABLE.splitlines())])),
        ("columns.parquet", frame().to_parquet()),
        ("records.jsonl", frame().to_json(orient="records", lines=True)),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_the_same_as_the_clean_table(write, filename, content):
    clean = contents(graphbag.read(write("clean.csv", TABLE), **NITRO_OPTIONS))
    assert contents(graphbag.read(write(filename, content), **NITRO_OPTIONS)) == clean


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (TABLE + "5,CF,1e3,no\n", NITRO_OPTIONS, "Bag '1e3' has conflicting labels"),
        (TABLE, NITRO_OPTIONS | {"positive": "1"}, "No value matches --positive"),
        (TABLE, {"label_column": "hit"}, "Say with --positive"),
        (TABLE, {"bag_column": "plate"}, "no column 'plate'"),
        (TABLE, {"positive": "yes"}, "--label-column"),
        (TABLE + "5,CF,,\n", NITRO_OPTIONS, "line 6: the bag is blank"),
        (TABLE + "5,CF,b,no,more\n", NITRO_OPTIONS, "line 6: 5 cells"),
        (TABLE + '5,"CF,b,no\n', NITRO_OPTIONS, "line 6: unbalanced quotes"),
        (TABLE + "Total,,,1\n", NITRO_OPTIONS, "line 6: 'Total' starts a note"),
        (TABLE + "Exported on Monday\n", NITRO_OPTIONS, "line 6: .* starts a note"),
        (TABLE, {"colour": "red"}, "Unknown options"),
    ],
)
def test_refusals(write, text, options, cause):
    with pytest.raises(graphbag.InputError, match=cause):
        graphbag.read(write("a.csv", text), **options)


def test_a_missing_header_is_named_as_the_cause(write):
    rows, advice = write("a.csv", "CC,a\nCO,b\n"), "reads 'CC', 'a'; .* add a row of column names"
    with pytest.raises(graphbag.InputError, match=advice):
        graphbag.read(rows)
    with pytest.raises(graphbag.InputError, match=advice):
        graphbag.read(rows, smiles_column="structure")
    with pytest.raises(graphbag.InputError, match=advice):
        graphbag.read(write("a.smi", "CC a\nCO b\n"), bags=rows)


def test_a_molecule_in_two_pools_is_one_graph(write):
    data = graphbag.read(write("a.csv", TABLE + "NA,OC,b,\n"), **NITRO_OPTIONS)
    assert (len(data.graphs), contents(data)["bags"]) == (4, [[0, 1], [2], [3, 1]])


def test_a_bag_table(write):
    molecules = write("a.smi", "CC a\nCO b\nCN c\nC1 d\n")
    table = "bag,graph,label\nx,a,positive\nx,b,\ny,b,unlabeled\ny,c,\ny,d,\n"
    data = graphbag.read(molecules, bags=write("bags.csv", table), skip_invalid=True)
    assert (contents(data)["bags"], data.labels.tolist()) == (
        [[0, 1], [1, 2]],
        ["positive", "unlabeled"],
    )
    with pytest.raises(graphbag.InputError, match="line 2: bag 'x' names the graph 'z'"):
        graphbag.read(write("b.smi", "CC a\n"), bags=write("bad.csv", "bag,graph\nx,z\n"))


def test_labels_from_a_table_of_bags(write):
    labels = write("labels.csv", "pool,result\nb,1\nNA,0\n")
    data = graphbag.read(write("a.csv", TABLE), bags=labels, label_column="result", positive=1)
    assert data.labels.tolist() == ["unlabeled", "unlabeled", "positive"]


def test_a_rule_makes_a_bag_positive_if_any_row_passes(write):
    path = write("a.csv", "smiles;bag;score\nC;a;3,9\nN;a;4,0\nO;b;3\nS;b;\nF;c;n/a\n")
    data = graphbag.read(path, label_column="score", positive=">=4", negative="<4")
    assert data.labels.tolist() == ["positive", "negative", "unlabeled"]


def test_classes_and_splits_of_repeated_graphs(write):
    text = "id,smiles,class,split\na,C,x,train\na,C,x,test\nb,N,x,test\nb,N,y,test\nc,O,y,valid\n"
    data = graphbag.read(write("a.csv", text))
    assert data.classes.tolist() == ["x", None, "y"]
    assert data.splits.tolist() == ["train", "test", "validation"]
    assert not data.has_labels


def test_numbers_as_people_write_them():
    spellings = [
        "1200.5",
        "1200,5",
        "1,200.5",
        "1.200,5",
        "1 200,5",
        "1\u202f200.5",
        "１２００．５",
        "1.2005E3",
    ]
    assert list(map(number, spellings)) == [1200.5] * len(spellings)
    assert list(map(number, ["1.200", "1 200", "1,200,300", "1_0", "inf"])) == [
        1.2,
        1200,
        1200300,
        None,
        None,
    ]
    with pytest.raises(graphbag.InputError, match="decimals or thousands"):
        number("1,200")
