import zipfile

import pytest

from pxgl_core.data.convert import to_networkx


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a file, or a dict of them to a zip or folder, and give its path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, dict):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        elif path.suffix == ".zip":
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
                for member, data in content.items():
                    archive.writestr(member, data)
        else:
            for member, data in content.items():
                write(f"{name}/{member}", data)
        return path

    return write


@pytest.fixture
def workbook(tmp_path):
    def workbook(**sheets):
        import openpyxl

        book = openpyxl.Workbook()
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return workbook


@pytest.fixture(scope="session")
def contents():
    """Each graph as its class, its node labels and its edges."""

    def contents(dataset):
        graphs = (to_networkx(dataset, graph) for graph in range(len(dataset)))
        return [
            (graph.graph.get("label"), [x for _, x in graph.nodes(data="label")], list(graph.edges))
            for graph in graphs
        ]

    return contents


@pytest.fixture(scope="session")
def reported():
    """The notes of one kind, each as "place: reason"."""
    return lambda dataset, kind: [f"{n.place}: {n.reason}" for n in dataset.notes if n.kind == kind]
