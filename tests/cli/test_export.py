import json
import os

import pytest

from boosting_lab.cli import main


@pytest.fixture
def output_directory(tmp_path, small_site):
    return tmp_path / "course" / "lab"


def read_files(directory):
    files = (file for file in directory.rglob("*") if file.is_file())
    return {file.relative_to(directory).as_posix(): file.read_text() for file in files}


def test_a_second_export_replaces_its_own_files_and_keeps_all_others(small_site, output_directory):
    assert main(["export", str(output_directory)]) == 0
    (output_directory / "CNAME").write_text("mine")
    (output_directory / "assets" / "logo.svg").write_text("mine")
    (small_site / "assets" / "main-1.js").rename(small_site / "assets" / "main-2.js")
    (small_site / "index.html").write_text("new page")

    assert main(["export", str(output_directory)]) == 0
    exported = read_files(output_directory)
    del exported[".boosting-lab.json"]
    assert exported == {**read_files(small_site), "CNAME": "mine", "assets/logo.svg": "mine"}


@pytest.mark.parametrize("name", ["index.html", "assets"])
def test_a_conflicting_file_is_named_and_nothing_is_written(
    name, output_directory, run_expecting_error
):
    output_directory.mkdir(parents=True)
    (output_directory / name).write_text("mine")
    assert str(output_directory / name) in run_expecting_error("export", output_directory)
    assert read_files(output_directory) == {name: "mine"}


def test_an_exported_file_that_was_edited_is_no_longer_overwritten(
    output_directory, run_expecting_error
):
    main(["export", str(output_directory)])
    (output_directory / "index.html").write_text("my own title")
    assert "edited" in run_expecting_error("export", output_directory)
    assert (output_directory / "index.html").read_text() == "my own title"


@pytest.mark.skipif(os.name == "nt", reason="links need special rights on Windows")
def test_nothing_is_written_through_a_symlink(output_directory, tmp_path, run_expecting_error):
    output_directory.mkdir(parents=True)
    (output_directory / "index.html").symlink_to(tmp_path / "elsewhere.html")
    assert "index.html" in run_expecting_error("export", output_directory)
    assert not (tmp_path / "elsewhere.html").exists()


def test_a_manifest_cannot_claim_a_file_outside_the_directory(output_directory):
    main(["export", str(output_directory)])
    (output_directory.parent / "notes.txt").write_text("page")
    manifest = json.loads((output_directory / ".boosting-lab.json").read_text())
    manifest["files"]["../notes.txt"] = manifest["files"]["index.html"]
    (output_directory / ".boosting-lab.json").write_text(json.dumps(manifest))
    assert main(["export", str(output_directory)]) == 0
    assert (output_directory.parent / "notes.txt").exists()


def test_an_invalid_manifest_is_refused(output_directory, run_expecting_error):
    main(["export", str(output_directory)])
    (output_directory / ".boosting-lab.json").write_text("<<<<<<< HEAD")
    assert "not a valid manifest" in run_expecting_error("export", output_directory)


def test_a_file_in_place_of_the_directory_is_refused(output_directory, run_expecting_error):
    output_directory.parent.mkdir()
    output_directory.write_text("mine")
    assert f"Cannot write to {output_directory}: it is a file" in run_expecting_error(
        "export", output_directory
    )
    assert output_directory.read_text() == "mine"


def test_a_bad_lesson_is_named_before_anything_is_written(
    output_directory, tmp_path, run_expecting_error
):
    (tmp_path / "mine.toml").write_text("title = ")
    assert "mine.toml" in run_expecting_error(
        "export", output_directory, "--lessons", tmp_path / "mine.toml"
    )
    assert not output_directory.exists()
