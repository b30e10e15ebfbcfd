"""Reading files, beside networkx built line by line and RDKit's own parsing."""

import csv
import gzip
from functools import partial

import networkx as nx
from rdkit import Chem, rdBase

import graphbag
from common import data_folder, header, row, timed


def networkx_tu(folder):
    def lines(part):
        path = folder / f"{folder.name}_{part}.txt"
        return path.read_text().splitlines() if path.exists() else []

    graphs, owners = [nx.Graph(value=line) for line in lines("graph_labels")], []
    for vertex, (graph, label) in enumerate(
        zip(lines("graph_indicator"), lines("node_labels"), strict=True)
    ):
        owners.append(graphs[int(graph) - 1])
        owners[-1].add_node(vertex + 1, label=label)
    edges = lines("A")
    for line, label in zip(edges, lines("edge_labels") or [""] * len(edges), strict=True):
        u, v = map(int, line.split(","))
        owners[u - 1].add_edge(u, v, label=label)
    return graphs


def networkx_gspan(path):
    graphs = []
    for kind, *fields in filter(None, map(str.split, path.read_text().splitlines())):
        if kind == "t":
            graphs.append(nx.Graph())
        elif kind == "v":
            graphs[-1].add_node(int(fields[0]), label=fields[1])
        else:
            graphs[-1].add_edge(int(fields[0]), int(fields[1]), label=fields[2])
    return graphs


def rdkit_smiles(path):
    with path.open() as stream:
        return sum(
            Chem.MolFromSmiles(line["smiles"]) is not None for line in csv.DictReader(stream)
        )


def rdkit_sdf(path):
    with gzip.open(path) as stream:
        return sum(molecule is not None for molecule in Chem.ForwardSDMolSupplier(stream))


CASES = [
    ("NCI1", networkx_tu),
    ("Mutagenicity", networkx_tu),
    ("gspan/Compound_422", networkx_gspan),
    ("gspan/Chemical_340", networkx_gspan),
    ("MoleculeNet/HIV.csv", rdkit_smiles),
    ("NCI_balanced/1-balance.sdf.gz", rdkit_sdf),
]

if __name__ == "__main__":
    header("File", "Peer", "Ours, s", "Peer, s", "Peer / ours")
    with rdBase.BlockLogs():
        for name, peer in CASES:
            ours, theirs = (
                timed(partial(read, data_folder() / name), 3)[0] for read in (graphbag.read, peer)
            )
            row(name, peer.__name__.split("_")[0], ours, theirs, f"{theirs / ours:.2f}")
