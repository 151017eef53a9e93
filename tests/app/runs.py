"""Small runs of every kind, and a way to open a page on them."""

import json
from dataclasses import replace
from html import unescape

import networkx as nx
import numpy as np
from streamlit.testing.v1 import AppTest

import pxgl_core as pxgl
from pxgl_core.folders import dashboard_root, home

HOSTILE = "<img src=x onerror=alert(1)> **b** [l](http://a.invalid) :red[c] $x$"
QUICK = {"folds": 2, "epochs": 4, "patterns": "path,cycle,clique,subtree:0-1"}
KINDS = ("gnn", "kernel", "clusters", "unlabelled", "paper", "molecules", "one split", "tiny")


def train_kinds():
    planted = pxgl.generate("planted-cycle", graphs=60)
    unlabelled = replace(planted, targets=np.full(60, -1, np.int32), class_names=())
    molecules = replace(
        pxgl.load("sulfonamides").subset(range(0, 1000, 20)),
        name=HOSTILE,
        class_names=(HOSTILE, "=1+1"),
        graph_names=tuple(f"={n} {HOSTILE}" for n in range(50)),
    )
    own = [pxgl.custom_pattern(HOSTILE, smarts="S(=O)=O"), "cycle:5-6", "walk:2-3", "wheel"]
    splits = home() / "splits.json"
    splits.write_text(json.dumps([{"test": list(range(20))}]))
    tiny = [nx.empty_graph(1), nx.empty_graph(3), *map(nx.path_graph, range(2, 8))]
    tiny += map(nx.cycle_graph, range(3, 11))
    settings = {
        "gnn": (planted, {}),
        "kernel": (planted, {"method": "egk"}),
        "clusters": (planted, {"supervised": False}),
        "unlabelled": (unlabelled, {"supervised": False, "method": "egk"}),
        "paper": (planted, {"preset": "paper", "patterns": "cycle,star"}),
        "molecules": (molecules, {"method": "egk", "patterns": own}),
        "one split": (planted, {"method": "egk", "splits": splits, "patterns": "cycle"}),
        "tiny": (pxgl.load(tiny, labels="aaaaaaaabbbbcccc"), {}),
    }
    return {kind: pxgl.train(data, **QUICK | more) for kind, (data, more) in settings.items()}


def open_page(view, run=None, /, **query):
    app = AppTest.from_file(dashboard_root() / "app/main.py", default_timeout=180)
    app.query_params.update({"projection": "pca"} | ({"run": run.id} if run else {}) | query)
    if view != "home":
        app.switch_page(f"views/{view}.py")
    return rerun(app)


def rerun(app):
    """Takes the app, or one of its widgets that has been changed."""
    app = app.run()
    assert not app.exception
    assert not [error.value for error in app.error]
    return app


def finding(app):
    found = [html.proto.body for html in app.get("html") if 'class="finding"' in html.proto.body]
    return unescape(found[0]) if found else ""


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)
