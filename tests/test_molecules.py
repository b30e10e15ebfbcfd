import pytest
from rdkit import Chem

import graphbag
import naive
from samples import contents, structure


def molfile(smiles, title="", hydrogens=False, **properties):
    molecule = Chem.MolFromSmiles(smiles)
    molecule = Chem.AddHs(molecule) if hydrogens else molecule
    molecule.SetProp("_Name", title)
    fields = "".join(f"> <{name}>\n{value}\n\n" for name, value in properties.items())
    return Chem.MolToMolBlock(molecule) + fields + "$$$$\n"


@pytest.mark.parametrize("smiles", ["c1cc[nH]c1", "Oc1ccccc1", "C[N+](=O)[O-]", "CC#N"])
def test_every_spelling_gives_one_graph(write, smiles):
    spelled = Chem.MolToSmiles(Chem.AddHs(Chem.MolFromSmiles(smiles)), kekuleSmiles=True)
    sets = [
        graphbag.read(write("a.smi", f"{smiles}\n{spelled}\n")).graphs,
        graphbag.read(write("a.sdf", molfile(smiles) + molfile(smiles, hydrogens=True))).graphs,
        graphbag.from_molecules([Chem.AddHs(Chem.MolFromSmiles(smiles))]),
    ]
    forms = {naive.canonical(graph) for graphs in sets for graph in graphs.to_networkx()}
    assert len(forms) == 1


def test_labels_charges_and_ids(write):
    [(_, vertices, edges)] = structure(graphbag.read(write("a.smi", "[H]C(=O)[O-].[Na+]")).graphs)
    assert {v: dict(data)["label"] for v, data in vertices.items()} == {
        1: "C",
        2: "O",
        3: "O",
        4: "Na",
    }
    assert [dict(data)["charge"] for data in vertices.values()] == [0, 0, -1, 1]
    assert edges == [(["1", "2"], [("label", "double")]), (["1", "3"], [("label", "single")])]


@pytest.mark.parametrize("smiles", ["C1=CC=CC=C1N(C)(C)C", "c1ccccc1N(C)(C)C", "c1ccccc1c1cccn1"])
def test_molecules_that_the_sanitiser_rejects_keep_their_aromaticity(write, smiles):
    data = graphbag.read(write("a.smi", smiles))
    assert data.graphs.edges.texts().count("aromatic") >= 6
    assert "1 molecules" in data.notes[0]


def test_sdf_as_editors_save_it(write):
    text = molfile("CCO", "a", value=1) + molfile("CCN", "b", value=-1)
    clean = contents(graphbag.read(write("clean.sdf", text), positive="1.0"))
    assert (clean["ids"], clean["labels"]) == (["a", "b"], ["positive", "unlabeled"])
    for changed in (
        text.replace("$$$$\n", "$$$$\n\n"),
        text[:-5],
        "\n" + text.replace("\n", "\r\n"),
    ):
        assert contents(graphbag.read(write("b.sdf", changed), positive=1)) == clean


@pytest.mark.parametrize("smiles", ["C1CC", "C C", "CCé", "C~C", ""])
def test_unreadable_smiles_are_refused_by_line(write, smiles):
    path = write("a.csv", f"id,smiles\na,CC\nb,{smiles}\nc,CO\n")
    with pytest.raises(graphbag.InputError, match=r"a.csv, line 3"):
        graphbag.read(path)
    assert graphbag.read(path, skip_invalid=True).ids.tolist() == ["a", "c"]


def test_the_users_molecule_is_left_alone():
    molecule = Chem.MolFromSmiles("C1=CC=CC=C1", sanitize=False)
    assert set(graphbag.from_molecules([molecule]).edges.texts()) == {"aromatic"}
    assert Chem.MolToSmiles(molecule) == "C1=CC=CC=C1"
