import ast
from pathlib import Path

CORE = Path(__file__).resolve().parents[1] / "pxgl_core"
LAYERS = ["data", "patterns", "models", "training", "explain", "runs", "figures", "cli"]


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_imports_run_one_way():
    faults, modules = [], 0
    for depth, layer in enumerate(LAYERS):
        banned = [f"pxgl_core.{later}." for later in LAYERS[depth + 1 :]] + ["app.", "pickle."]
        banned += ["streamlit."] * (layer != "cli")  # the command starts the server
        for path in (CORE / layer).rglob("*.py"):
            modules += 1
            faults += [
                (path, name) for name in imported(path) if f"{name}.".startswith(tuple(banned))
            ]
    assert modules > len(LAYERS)
    assert faults == []
