"""The page object of the lesson card, and the actions that complete each built-in lesson."""

from playwright.sync_api import expect


class LessonCardPage:
    def __init__(self, lab):
        self.lab = lab
        self.root = lab.page.locator("section.lesson")

    def open(self, lesson, **settings):
        self.lab.open().open(lesson=lesson, **settings)
        return self.wait_for_phase("predict")

    def wait_for_phase(self, phase):
        expect(self.root.locator(f"[data-phase={phase}]")).to_be_attached()
        self.lab.wait_until_idle()
        return self

    def get_button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def click_button(self, name):
        self.get_button(name).click()
        self.lab.wait_until_idle()
        return self

    def get_choices(self):
        return (
            self.root.get_by_role("group", name="Choices").get_by_role("button").all_inner_texts()
        )

    def get_control(self, label):
        return self.root.get_by_label(label, exact=True).first

    def enter_value(self, label, value):
        field = self.get_control(label)
        field.fill(str(value))
        field.press("Enter")
        self.lab.wait_until_idle()
        return self

    def type_answer(self, answer):
        self.root.locator(".lesson-answer input").fill(str(answer))

    def check_and_get_hint(self):
        """Press Check, and return the hint that comes instead of a pass."""
        hint = self.click_button("Check").root.locator(".error-message")
        expect(hint).to_be_visible()
        self.wait_for_phase("act")
        return hint.inner_text()

    def get_text(self):
        return self.root.inner_text()


def click_buttons(*names):
    return lambda lab: [lab.click_button(name) for name in names]


def enter_values(**values):
    return lambda lab: [
        LessonCardPage(lab).enter_value(label.replace("_", " "), value)
        for label, value in values.items()
    ]


def select_option(label, value):
    return lambda lab: LessonCardPage(lab).get_control(label).select_option(value)


def type_answer(answer):
    return lambda lab: LessonCardPage(lab).type_answer(answer)


def chain_actions(*actions):
    return lambda lab: [action(lab) for action in actions]


def answer_twice(incorrect, correct):
    def act(lab):
        card = LessonCardPage(lab)
        card.type_answer(incorrect)
        card.check_and_get_hint()
        card.type_answer(correct)

    return act


def draw_xor_splits(lab):
    for start, end in [((0, -2), (0, 2)), ((-2.5, 0), (-0.5, 0)), ((0.5, 0), (2.5, 0))]:
        lab.drag(start, end, steps=3)


def go_to_best_round(lab):
    assert "earlier" in LessonCardPage(lab).check_and_get_hint()
    lab.page.get_by_role("button", name="Best test MSE").click()


def add_class_b_points(lab):
    lab.click_button("Class B")
    positions = [
        (-0.7, 1.6),
        (-0.55, 1.75),
        (-0.85, 1.45),
        (-0.55, 1.45),
        (-0.85, 1.75),
        (-0.5, 1.6),
    ]
    for x, y in positions:
        lab.tap(x, y)
    answer_twice(len(positions) + 1, len(positions))(lab)


def move_points(lab):
    lab.click_button("Move")
    for x, y in [(-0.59, -0.63), (1.22, -0.79), (2.44, -0.42)]:
        lab.drag((x, y), (x, y - 0.4), steps=2)


# For each step: the action, and the choice that comes true on the lesson's own sample.
WALKTHROUGHS = {
    "read-tree": [
        (chain_actions(click_buttons("Open Tree"), type_answer(206.5)), "Flipper length"),
        (chain_actions(enter_values(Depth=2), type_answer(111)), "Nine in ten, or more"),
        (enter_values(Depth=10), "One or two"),
    ],
    "greedy": [(enter_values(Leaf_cap=4), "10% or more"), (draw_xor_splits, "Less")],
    "pruning": [
        (chain_actions(click_buttons("Open Prune"), enter_values(Pruning_alpha=0.01)), "It falls"),
        (click_buttons("Open Prune", "Use the one-standard-error tree"), "Under a quarter"),
    ],
    "islands": [
        (chain_actions(select_option("Method", "bagging"), enter_values(Trees=60)), "It falls")
    ],
    "xor": [
        (enter_values(Trees=50), "Over 35%"),
        (
            chain_actions(
                enter_values(Depth=2), click_buttons("Rewind", "Step forward", "Step forward")
            ),
            "Under 10% wrong",
        ),
    ],
    "weights": [
        (click_buttons("Step forward"), "Those it gets wrong"),
        (enter_values(Trees=2), "Upright, on the right"),
        (enter_values(Trees=50), "Halve that, or better"),
    ],
    "small-steps": [
        (enter_values(Trees=10), "Over two thirds"),
        (enter_values(Learning_rate=0.1, Trees=150), "It ends lower"),
    ],
    "overfitting": [(chain_actions(enter_values(Trees=150), go_to_best_round), "By round 20")],
    "subsampling": [
        (enter_values(Rows_per_tree=0.5), "It improves"),
        (enter_values(Rows_per_tree=1), "Lower"),
    ],
    "out-of-bag": [
        (enter_values(Trees=100), "The test error"),
        (lambda lab: lab.page.get_by_label("Round", exact=True).fill("5"), "Worse than it is"),
    ],
    "planting": [
        (add_class_b_points, "Three to ten"),
        (enter_values(Leaf_size=30), "A takes it back"),
    ],
    "by-hand": [
        (answer_twice(0.6, "2/5"), "Yes"),
        (answer_twice(0.405, 0.2), "From 0 to 1"),
        (answer_twice(0.245, "0,25"), "Exactly half"),
    ],
    "bad-labels": [
        (enter_values(Trees=100), "Over twice as much"),
        (click_buttons("Open Compare"), "The forest"),
        (select_option("Loss", "huber"), "Closer"),
    ],
    "nudge": [
        (move_points, "Yes, over 3%"),
        (select_option("Method", "forest"), "Under half as much"),
    ],
    "income": [
        (enter_values(Test_share=0.3), "The same share"),
        (click_buttons("Explain"), "None"),
        (enter_values(Trees=30), "A quarter to a half"),
    ],
    "wide-table": [
        (enter_values(Features_per_split=5), "They differ more"),
        (enter_values(Features_per_split=30), "Higher"),
        (enter_values(Features_per_split=1), "Worse"),
        (enter_values(Features_per_split=30), "Larger"),
    ],
    "three-boosters": [
        (click_buttons("Tune", "Compare"), "Gradient, by up to 2 points"),
        (
            lambda lab: LessonCardPage(lab).get_control("XGBoost-style gain").check(),
            "Move it half a point at most",
        ),
    ],
    "test-tuning": [
        (enter_values(Depth=4, Leaf_size=4), "No, it will be higher"),
        (click_buttons("Open Validate", "Use: Best"), "No, at best it ties"),
        (
            lambda lab: LessonCardPage(lab).get_control("Nested cross-validation").check(),
            "A higher error",
        ),
    ],
    "time-series": [
        (select_option("Test rows", "last"), "Over twice as large"),
        (click_buttons("Open Evaluate"), "Mostly too low"),
        (click_buttons("Open Validate"), "No, it reports under half of that"),
    ],
    "explanations": [
        (click_buttons("Open SHAP"), "Exactly there"),
        (select_option("Method", "forest"), "Under half"),
        (click_buttons("Open Evaluate"), "A third or more"),
    ],
}
