from html import unescape
from html.parser import HTMLParser

import pytest

from pxgl_core.cli import main
from pxgl_core.figures.report import report_html
from tests.app.runs import KINDS


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.names, self.addresses = set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.names.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]


@pytest.mark.parametrize("kind", KINDS)
def test_the_report_is_whole_in_itself_and_states_the_finding(runs, kind):
    run = runs[kind]
    html = report_html(run)
    tags, text = Tags(html), unescape(html)
    assert not tags.names & {"script", "a", "iframe"}
    assert all(address.startswith("data:") for address in tags.addresses)
    assert all(sentence in text for sentence in run.finding)
    assert all(pattern.title in text for pattern in run.config.patterns)
    assert "nan%" not in text


def test_the_command_writes_it_from_an_exported_run(runs, tmp_path, capsys):
    sent, report = runs["kernel"].export(tmp_path / "sent.pxgl"), tmp_path / "λ.html"
    with pytest.raises(SystemExit) as ended:
        main(["report", str(sent), "-o", str(report)])
    assert ended.value.code == 0
    assert "Pattern weight (λ)" in report.read_text(encoding="utf-8")
    with pytest.raises(SystemExit) as ended:
        main(["report", str(sent), "-o", str(sent)])
    assert ended.value.code == 2
    assert "is the input" in capsys.readouterr().err
