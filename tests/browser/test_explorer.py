import re

from playwright.sync_api import expect

import pxgl_core as pxgl

PLOT = "document.querySelector('.st-key-plots [data-linked]')"
LIT_ON_BOTH_AXES = (
    f"new Set({PLOT}?.data.filter(t => t.selectedpoints?.length).map(t => t.xaxis)).size === 2"
)


def test_an_explorer_trains_and_browses_every_page(server, visit):
    user = visit(server)
    page = user.page
    user.open("?projection=pca")
    expect(page.locator(".card")).to_have_count(7)
    expect(page.get_by_test_id("stMain")).to_contain_text("Example: a planted ring")

    user.go("Data")
    user.choose("Dataset", "planted-clique")
    user.press("Use this dataset")
    expect(user.finding).to_contain_text("planted-clique holds 300 graphs")
    user.press("Train on")
    expect(page.locator("h1")).to_have_text("Train")
    user.press("Kernel", "radio")
    page.locator(".st-key-patterns").get_by_text("Graphlets").click()
    user.settle()
    page.get_by_role("button", name=re.compile("Train$")).click()
    expect(user.finding).to_contain_text("Training planted-clique")
    page.reload()  # the worker outlives the page
    expect(user.finding).to_contain_text("On graphs it never saw")

    user.go("Importance")
    expect(page.locator(".verdict.matters")).to_contain_text("Cliques")
    expect(page.locator(".verdicts")).not_to_contain_text("Graphlets")
    page.locator(".st-key-evidence .js-plotly-plot").hover()
    assert user.download("Download plot as a PNG").read_bytes().startswith(b"\x89PNG")
    user.drag("Cliques", 0)
    expect(page.get_by_test_id("stMetricDelta")).to_contain_text("-")

    user.go("Embeddings")
    user.lasso(0.02, 0.5)
    count = page.get_by_role("heading", name="graphs selected")
    selected = count.inner_text()
    expect(user.board("apart").locator(".cell").first).to_contain_text("% vs")
    exported = user.download("Download the selection").read_text().splitlines()
    assert len(exported) - 1 == int(selected.split()[0])
    assert "g pca x" in exported[0]
    page.wait_for_function("!document.querySelector('.js-plotly-plot').layout.selections?.length")
    user.choose("Colour by", "Size")  # another figure, with the same selection
    page.wait_for_function(f"{PLOT}?.layout.coloraxis.colorbar && {LIT_ON_BOTH_AXES}")
    expect(count).to_have_text(selected)
    user.board("neighbours").locator(".cell").nth(2).click()
    expect(page).to_have_url(re.compile(r"graph=\d+"))
    graph = re.search(r"graph=(\d+)", page.url)[1]

    user.go("Subgraphs")
    expect(user.finding).to_contain_text(f"Graph {graph} is predicted")
    second = user.board("gallery").locator(".cell").nth(1)
    name = second.locator(".caption").inner_text()
    second.click()
    expect(user.board("gallery").locator(".cell").nth(1)).to_have_class("cell chosen")
    expect(user.board("inside").locator(".caption")).to_have_text(name)

    with page.expect_download() as drawing:
        user.board("inside").get_by_role("button", name="PNG").click()
    assert drawing.value.path().read_bytes().startswith(b"\x89PNG")

    user.go("Robustness")
    user.drag("Edges dropped", 0)
    expect(user.finding).to_contain_text("Nothing that the model sees has changed")
    user.drag("Edges added", 0.5)
    expect(user.finding).to_contain_text(re.compile("its probability|flips"))

    user.go("Embeddings")
    page.reload()
    expect(count).to_have_text(selected)
    user.go("Runs")
    user.press("Compare", "tab")
    expect(user.finding).to_contain_text("The runs agree")


def test_many_graphs_are_sharp_on_a_dense_screen_and_select_in_small_plots(
    server, server_folder, visit, monkeypatch
):
    monkeypatch.setenv("PXGL_HOME", str(server_folder / "home"))
    graphs = pxgl.generate("planted-star", graphs=1300)
    run = pxgl.train(graphs, method="egk", patterns="path,cycle,star", folds=2)
    for density in (1, 2):
        user = visit(server, density=density)
        user.open(f"embeddings?run={run.id}&projection=pca")
        canvas = f"{PLOT}?.querySelector('canvas')"
        user.page.wait_for_function(f"{canvas}?.width === {density} * {canvas}?.clientWidth")
    user.lasso(0.02, 0.98, panel=3)
    expect(user.page.get_by_role("heading", name="1,300 graphs selected")).to_be_visible()
    user.page.wait_for_function(LIT_ON_BOTH_AXES)
    user.choose("Large plot", "Cycles")
    expect(user.page.locator(".st-key-plots .annotation").first).to_contain_text("Cycles")
    run.stored.delete()
