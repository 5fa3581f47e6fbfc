"""Parses and validates lesson files (TOML), and reviews a student's run against a lesson step."""

from boosting_lab.lessons.files import LessonFile, build_lessons_json, load_lessons
from boosting_lab.lessons.lesson import Lesson, LessonStep
from boosting_lab.lessons.parser import parse_lesson
from boosting_lab.lessons.review import Attempt, StepReview, review_attempt

__all__ = [
    "Attempt",
    "Lesson",
    "LessonFile",
    "LessonStep",
    "StepReview",
    "build_lessons_json",
    "load_lessons",
    "parse_lesson",
    "review_attempt",
]
