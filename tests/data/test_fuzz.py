"""Whatever is done to a file, reading it gives sound graphs or an `InputError`."""

import io
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdkit import Chem

from pxgl_core.data.loading import load
from pxgl_core.data.molecules import to_mol
from pxgl_core.data.proposal import propose
from pxgl_core.errors import InputError

MOLFILE = Chem.MolToMolBlock(Chem.MolFromSmiles("CC=O"))
SAMPLES = {
    "tu": {
        "T_A.txt": "1, 2\n2, 1\n3, 4\n",
        "T_graph_indicator.txt": "1\n1\n2\n2\n",
        "T_graph_labels.txt": "0\n1\n",
        "T_node_labels.txt": "0\n1\n1\n0\n",
        "T_node_attributes.txt": "1.5, 2\n0, 1\n3, 4\n5, 6\n",
        "README.txt": "Node labels:\n 0 C\n 1 N\n",
    },
    "molecules": {"a.csv": "name,smiles,y\na,CCO,1.5\nb,c1ccccc1.[Na+],>20\nc,[H]N,0\n"},
    "smi": {"a.smi": "CCO a\nCCN b\n"},
    "sdf": {"a.sdf": f"{MOLFILE}> <y>\n1\n\n$$$$\n" * 2},
    "tables": {
        "edges.csv": "graph,source,target,type\n1,a,b,x\n1,b,c,y\n2,a,b,x\n",
        "nodes.csv": "graph,node,label,x\n1,a,C,0.5\n2,b,N,1\n",
        "labels.csv": "graph,y\n1,0\n2,1\n",
    },
    "gml": {"a.gml": "graph [ node [ id 0 x 1.5 ] node [ id 1 ] edge [ source 0 target 1 ] ]"},
    "graphml": {
        "a.graphml": '<graphml><graph><node id="a"/><edge source="a" target="b"/></graph></graphml>'
    },
    "json": {
        "a.json": '{"nodes": [{"id": 0, "x": [1, 2]}, {"id": 1}], '
        '"edges": [{"source": 0, "target": 1}]}'
    },
    "lists": {"a.edgelist": "1 2 {'w': 1}\n2 3\n", "b.edgelist": "1 2\n", "labels.txt": "0\n1\n"},
    "gin": {"a.txt": "1\n2 0\n0 1 1\n0 1 0\n"},
}
PIECES = [
    *",;\t\n\r \"'.-#[]{}()<>%²",
    "",
    "\n\n",
    "0",
    "-1",
    "1e999",
    "9" * 25,
    "nan",
    "null",
    "é",
]
EDITS = st.lists(
    st.tuples(
        st.integers(0, 999),
        st.integers(0, 12),
        st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=3),
    ),
    min_size=1,
    max_size=4,
)


def edited(content, edits):
    for start, length, piece in edits:
        start %= len(content) + 1
        content = content[:start] + piece + content[start + length :]
    return content


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def check(content, **choices):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, suppress(InputError):
        path = Path(folder, "a.zip")
        path.write_bytes(content)
        dataset = load(path, options=propose(path).options, **choices)
        assert len(dataset) == len(dataset.targets) == len(dataset.graph_names) > 0
        assert dataset.node_counts.min() > 0
        assert len(dataset.node_labels) == len(dataset.attributes) == dataset.node_offsets[-1]
        assert np.isfinite(dataset.attributes).all()
        ends = dataset.graph_of_node[dataset.edge_list()[0]]
        assert (ends[:, 0] == ends[:, 1]).all()
        for graph in range(len(dataset.smiles)):
            assert to_mol(dataset, graph).GetNumAtoms() == dataset.node_counts[graph]
        return dataset


@pytest.mark.parametrize("sample", SAMPLES)
def test_the_samples_load_before_they_are_edited(sample):
    assert check(zipped(SAMPLES[sample]), unlabelled=True).edge_counts[0] > 0


@pytest.mark.parametrize("sample", SAMPLES)
@given(
    edits=EDITS,
    choices=st.sampled_from([{}, {"unlabelled": True}, {"threshold": 1}]),
    data=st.data(),
)
def test_an_edited_file_loads_or_is_refused(sample, edits, choices, data):
    files = SAMPLES[sample]
    name = data.draw(st.sampled_from(list(files)))
    check(zipped(files | {name: edited(files[name].encode(), edits)}), **choices)


@given(EDITS)
def test_a_damaged_zip_loads_or_is_refused(edits):
    same_length = [(start, len(piece), piece) for start, _, piece in edits]
    check(edited(zipped(SAMPLES["tu"]), same_length))
