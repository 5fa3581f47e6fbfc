import json

import pytest

from boosting_lab.errors import InputError
from boosting_lab.lessons import build_lessons_json, load_lessons, parse_lesson

LESSON = """
title = "Deeper"
summary = "Go deeper."
[runs]
stump = { depth = 1 }
[[steps]]
setup = { data = "circles", method = "tree", depth = 1 }
ask = "Will it help?"
do = "Set Depth to 4."
goal = { depth = 4 }
result = "From {stump.test_error} to {test_error}."
choices = [{ text = "Yes", when = "test_error < stump.test_error" }, { text = "No" }]
"""
ANSWER = 'answer = { label = "Leaves", equals = "leaves", within = 0.5, hint = "No." }\ngoal'
OFTEN = 'often = { text = "It held", that = "depth > 1", samples = 5, exceptions = [] }\ngoal'


def test_doubled_braces_in_a_choice_are_literal():
    (step,) = parse_lesson("a.toml", LESSON.replace("Yes", "{{A, B}}")).steps
    assert step.choices[0].text == "{A, B}"


def test_a_step_starts_where_the_one_before_it_ended():
    second = LESSON[LESSON.index("ask") :].replace("depth = 4", "leaf = 9")
    first, second = parse_lesson("a.toml", f"{LESSON}[[steps]]\n{second}").steps
    assert (first.has_setup, second.has_setup) == (True, False)
    assert second.start == {"data": "circles", "method": "tree", "depth": 4}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('title = "Deeper"', "", "title is missing"),
        ('title = "Deeper"', "title = 3", "title must be text in quotes"),
        ('title = "Deeper"', 'title = "Deeper', "is not valid TOML"),
        ("summary", "sumary", "sumary is not a field here"),
        ("[runs]", "spot = [9, 0]\n[runs]", "spot must be two numbers"),
        (
            "stump = { depth = 1 }",
            "stump = { depth = 99 }",
            "runs.stump is invalid: “depth” must be",
        ),
        ("stump = { depth = 1 }", "stump = 1", "runs.stump must be a table"),
        ('"circles"', '"squares"', "steps[1].setup is invalid: “data” must be one of"),
        ('"circles"', '["circles"]', "steps[1].setup is invalid: “data” must be one of"),
        ("depth = 4", "dept = 4", "steps[1].goal is invalid: “dept” is not a setting"),
        ("depth = 4", "rate = 0.5", "steps[1].goal sets “rate”, which does not apply"),
        ("depth = 4", 'lesson = "xor"', "steps[1].goal cannot set “lesson”"),
        ("goal = { depth = 4 }", "", "steps[1].goal or checks are needed"),
        ("goal", 'mark = "star"\ngoal', "steps[1].mark must be one of spot"),
        ("goal", "checks = [1]\ngoal", "steps[1].checks must be a list of tables"),
        ("Will it help?", " ", "steps[1].ask is empty"),
        ("{test_error}", "{test_eror}", "steps[1].result names “test_eror”, which is not"),
        ("{test_error}", "{test_error", "steps[1].result has an unmatched brace"),
        ("{test_error}", "{}", "steps[1].result has “”, which cannot be read"),
        ("{stump.", "{stub.", "steps[1].result names the run “stub”"),
        ("{stump.", "{versus.", "steps[1].result names the run “versus”"),
        ("< stump.test_error", "<", "steps[1].choices[1].when has “test_error <”, which cannot"),
        ("< stump.test_error", "", "steps[1].choices[1].when must be a comparison"),
        ("< stump.test_error", "< method", "mixes text and numbers"),
        ("< stump.test_error", "< open('f')", "which formulas do not allow"),
        ("{test_error}", "{test_error:.2f}", "steps[1].result has “{test_error:.2f}”, but the"),
        *(
            ("{test_error}", f"{{test_error:{suffix}}}", f"the format “{suffix}” is not supported")
            for suffix in ("d", "f", ",", ">8", "5", "3g", ".1%", "%.2f", "{depth}", "a|b|c", "a|")
        ),
        ("{test_error}", "{test_error!r}", "steps[1].result has “{test_error!r}”, but conversions"),
        ("{test_error}", "{method:%}", "only a number can have a format"),
        ("{test_error}", "{test_error < 1}", "is a condition and cannot be displayed"),
        ('"Yes"', '"Under {stump.test_error}"', "steps[1].choices[1].text has braces"),
        ('"Yes"', '"Yes}"', "steps[1].choices[1].text has braces"),
        ('"Yes"', '"No"', "steps[1].choices has the text “No” more than once"),
        ("Go deeper.", "Go to {depth}.", "summary has “{depth}”, but placeholders are not filled"),
        ("goal", ANSWER.replace("Leaves", "{leaves}"), "steps[1].answer.label has braces"),
        ("goal", ANSWER.replace("0.5", "nan"), "steps[1].answer.within must be a finite number"),
        ("goal", OFTEN.replace("It held", "{depth}"), "steps[1].often.text has braces"),
        ("goal", OFTEN.replace("[]", "[], nudged = -1"), "steps[1].often.nudged must be 0 or more"),
        ("< stump.test_error", "== 'low'", "steps[1].choices[1].when has “test_error == 'low'”"),
        ("test_error < stump.test_error", "bins == 255", "mixes text and numbers"),
        ("test_error < stump.test_error", "method > 'tree'", "compared with == or != only"),
        ("< stump.test_error", "== 0 or 1", "“1” is not compared with anything"),
        ("test_error < stump.test_error", "data == 'xor' or 'moons'", "is not compared"),
        (', { text = "No" }', "", "steps[1].choices needs two or more"),
        ("goal", OFTEN.replace("[]", "[6]"), "often.exceptions must list seeds from 1 to 5"),
    ],
)
def test_a_bad_lesson_raises_a_one_line_error_that_names_the_file_and_the_field(old, new, message):
    assert old in LESSON
    with pytest.raises(InputError) as error:
        parse_lesson("mine.toml", LESSON.replace(old, new, 1))
    assert str(error.value).startswith("mine.toml")
    assert message in str(error.value)
    assert "\n" not in str(error.value)


def test_a_teachers_files_load_with_a_byte_order_mark_and_crlf(tmp_path):
    (tmp_path / "02 Going Deeper.toml").write_bytes(
        LESSON.replace("\n", "\r\n").encode("utf-8-sig")
    )
    (tmp_path / "xor.toml").write_text(LESSON)
    lessons = load_lessons(json.loads(build_lessons_json([tmp_path])))
    assert list(lessons) == [*load_lessons(), "going-deeper"]
    assert lessons["going-deeper"].title == lessons["xor"].title == "Deeper"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "contains no lesson files"),
        ({"1-a.toml": LESSON.encode(), "2-a.toml": LESSON.encode()}, "both be the lesson “a”"),
        ({"a.toml": LESSON.encode("utf-16")}, "a.toml is not UTF-8"),
        ({"a.toml": b"#" * 100_001}, "a.toml is over the limit"),
        ({"a&b.toml": LESSON.encode()}, "a&b.toml: the file's name goes in links"),
    ],
)
def test_files_that_cannot_be_lessons_are_refused_by_name(tmp_path, files, message):
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        build_lessons_json([tmp_path])


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*gone\.toml"):
        build_lessons_json([tmp_path / "gone.toml"])
