import csv
import re
from base64 import b64decode
from itertools import product

from playwright.sync_api import expect

from tests.app.runs import HOSTILE

CHAINS = ["C", "CC", "CCC", "CC(C)", "OCC", "NCC", "ClCC", "FCC", "CCCC", "COC"]
ENDS = ["O", "N", "C(=O)O"]
PAGES = [
    "Home",
    "Data",
    "Train",
    "Importance",
    "Embeddings",
    "Subgraphs",
    "Robustness",
    "Predict",
    "Runs",
]


def messy_table(path):
    """Molecules with a benzene ring are potent. Names hold markup and formulas."""
    rows = [["Compound", "Structure", "IC50 nM", "Batch"]]
    for n, (chain, core, end) in enumerate(product(CHAINS, ["c1ccc(cc1)", "CCCCCC"], ENDS)):
        value = 10 + n if "1" in core else ">10000" if n % 5 == 0 else 5000 + n
        rows.append(
            [f"={n}+1 {HOSTILE}", chain + core + end + ".Cl" * (n == 0), value, "AB"[n % 2]]
        )
    rows += [["broken", "C1CC(", 3, "A"], ["blank", "", 4, "B"], ["unmeasured", "CCCCS", "", "A"]]
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    return path


def assert_markup_stayed_text(page):
    for frame in page.frames:
        assert frame.locator('img[src="x"], a[href*="a.invalid"], .katex').count() == 0
    assert page.locator("strong", has_text=re.compile("^b$")).count() == 0


def test_an_expert_goes_from_a_messy_table_to_a_prediction_and_a_report(server, visit, tmp_path):
    user = visit(server)
    page, main = user.page, user.page.get_by_test_id("stMain")
    page.on("dialog", lambda dialog: user.faults.append("a name ran as a script"))
    user.open("data?projection=pca")
    user.press("Your own files", "tab")
    page.locator("input[type=file]").set_input_files(messy_table(tmp_path / "assay _v2_.csv"))
    expect(main).to_contain_text("Several columns could be the target")
    expect(page.get_by_role("button", name="Import", exact=True)).to_be_disabled()
    user.choose("What to predict", "IC50 nM")
    page.get_by_role("spinbutton", name="Threshold").fill("1000")
    page.keyboard.press("Enter")
    expect(page.locator(".st-key-threshold").first).to_contain_text("< 1000: 32")
    user.press("Import")
    expect(user.finding).to_contain_text("assay _v2_ holds 60 molecules in 2 classes")
    expect(main).to_contain_text("3 skipped; 1 changed")

    user.press("Train on")
    user.press("Kernel", "radio")
    user.press("Your own pattern")
    page.get_by_label("Name of the pattern").fill("**b** <img src=x> :red[c] www.a.invalid")
    page.get_by_label("Or SMARTS").fill("c1ccccc1")
    page.get_by_role("button", name="Add the pattern").click()
    expect(page.locator(".st-key-patterns")).to_contain_text("**b** <")
    page.keyboard.press("Escape")
    main.get_by_text("Advanced").click()
    page.get_by_label("Name of the run").fill(HOSTILE)
    page.keyboard.press("Enter")
    user.settle()
    page.get_by_role("button", name=re.compile("Train$")).click()
    expect(page.locator(".context")).to_contain_text(HOSTILE)
    expect(user.finding).to_contain_text("On graphs it never saw")
    for title in PAGES:
        user.go(title)
        expect(page.locator(".context")).to_contain_text(HOSTILE)
        assert_markup_stayed_text(page)
        assert main.evaluate("main => main.scrollWidth <= main.clientWidth")

    user.go("Importance")
    expect(page.locator(".st-key-evidence").first).to_contain_text("**b** <img src=x>")
    report = tmp_path / "report.html"
    report.write_bytes(user.download("Report").read_bytes())

    user.go("Predict")
    page.get_by_label("SMILES, one per line").fill("CCCCCc1ccc(cc1)O")
    user.press("Score")
    expect(user.finding).to_contain_text("predicted to be “< 1000”")
    user.press("Cycles", "radio")
    expect(user.board("inside").locator(".caption")).to_contain_text(re.compile("ring|C:C"))
    drawing = user.board("inside").locator(".space img").get_attribute("src")
    assert b64decode(drawing.partition(",")[2]).count(b"<ellipse") == 6  # the ring's atoms are lit
    expect(user.board("similar").locator(".caption").first).to_contain_text(HOSTILE)
    (row,) = csv.DictReader(user.download("Download CSV").read_text("utf-8").splitlines())
    assert row["prediction"] == "< 1000"
    assert row["nearest"].startswith("'=")

    user.go("Runs")
    exported = tmp_path / "sent.pxgl"
    exported.write_bytes(user.download("Export").read_bytes())
    before = page.url
    page.locator("input[type=file]").set_input_files(exported)
    expect(page).not_to_have_url(before)
    user.go("Importance")
    expect(page.locator(".context")).to_contain_text(HOSTILE)

    page.goto(report.as_uri())
    expect(page.locator("h1")).to_have_text(HOSTILE)
    expect(page.locator("body")).to_contain_text("Which patterns matter")
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert_markup_stayed_text(page)
