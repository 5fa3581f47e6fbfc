import pytest

from boosting_lab.cli import main


@pytest.fixture
def run_expecting_error(capsys):
    """Runs a command that must be refused, and returns its one line."""

    def run_expecting_error(*words):
        capsys.readouterr()
        assert main([str(word) for word in words]) == 2
        printed = capsys.readouterr()
        assert printed.out == ""
        [line] = printed.err.splitlines()
        return line

    return run_expecting_error


@pytest.fixture
def small_site(tmp_path, monkeypatch):
    """A few files that stand where an installed wheel has its site."""
    site = tmp_path / "package" / "site"
    (site / "assets").mkdir(parents=True)
    files = {"index.html": "page", "sw.js": "", "lessons.json": "[]", "assets/main-1.js": "one"}
    for name, text in files.items():
        (site / name).write_text(text)
    monkeypatch.setattr("boosting_lab.cli.site.PACKAGE", site.parent)
    return site
