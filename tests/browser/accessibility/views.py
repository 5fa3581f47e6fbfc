"""Every view of the lab, and how to get there. A new panel or dialog needs a line here."""

from dataclasses import dataclass, field
from urllib.parse import parse_qsl

from playwright.sync_api import expect

CSV_TEXT = "height,soil,flowers\n" + "".join(
    f"{i},{('clay', 'sand', '')[i % 3]},{'yes' if i > 15 else 'no'}\n" for i in range(30)
)
UPLOAD_FILE = {"name": "plants.csv", "mimeType": "text/csv", "buffer": CSV_TEXT.encode()}


@dataclass(frozen=True)
class View:
    link: str
    steps: list = field(default_factory=list)  # the name of a button, or a function of the lab

    def show(self, lab):
        for _ in range(lab.page.locator("dialog[open]").count()):
            lab.page.keyboard.press("Escape")
        if lab.get_button("Close the model").count():  # an opened model outlives a new link
            lab.click_button("Close the model")
        settings = dict(parse_qsl(self.link))
        lab.open(**(settings if "lesson" in settings else {"trees": 6, "points": 40, **settings}))
        for step in self.steps:
            if callable(step):
                step(lab)
            elif lab.get_button(step).count() > 1:
                lab.get_button(step).last.click()
            else:
                lab.click_button(step)
            lab.wait_until_idle()


def expand_details(lab):
    lab.page.locator("details").evaluate_all("all => all.forEach((each) => { each.open = true })")


def scroll_dialog_to_end(lab):
    """Leaves no field half under the dialog's sticky buttons, which axe would measure as small."""
    lab.page.locator("dialog .dialog-body").evaluate("body => body.scrollTo(0, body.scrollHeight)")


def choose_file(lab):
    lab.page.locator("dialog [data-table-file]").set_input_files(UPLOAD_FILE)
    expect(lab.get_button("Use this table")).to_be_visible()


def open_model_file(lab):
    with lab.page.expect_download() as download:
        lab.get_button("Save the model").click()
    lab.page.locator("[data-model-file]").set_input_files(download.value.path())
    expect(lab.get_button("Close the model")).to_be_visible()


def upload_prediction_file(lab):
    lab.page.locator(".panel [data-table-file]").set_input_files(UPLOAD_FILE)
    expect(lab.get_button("Download the predictions")).to_be_visible()


VIEWS = {
    "workspace": View("method=adaboost&round=3&alone=2&stop=1", [expand_details]),
    "settings with help": View("", ["Data help", "Method help", expand_details]),
    "presentation": View("present=1"),
    "regression, with a notice": View("data=wave&method=forest&depth=0"),
    "curves as a table": View("method=bagging", ["Data table"]),
    "embedded": View("embed=1"),
    "embedded lesson": View("embed=1&lesson=xor&hide=curves,panels"),
    "share": View("", ["Share"]),
    "embed": View("", ["Share", "Embed…", expand_details]),
    "ledger": View("method=adaboost&panel=ledger&round=2", [expand_details]),
    "ledger rows": View("panel=ledger&ledger=rows&point=train_3"),
    "ledger sample": View("method=forest&panel=ledger&ledger=sample"),
    "ledger margins": View("method=adaboost&panel=ledger&ledger=margins"),
    "ledger loss": View("panel=ledger&ledger=loss"),
    "worksheet": View("panel=ledger&worksheet=adaboost&answers=1"),
    "blank worksheet": View("panel=ledger&worksheet=gradient"),
    "tree": View("method=forest&panel=tree&node=L&cut=1_0.3", [expand_details]),
    "point": View("data=three&panel=point&point=train_3", [expand_details]),
    "by hand": View("method=tree&panel=manual&splits=1_0~L2_0"),
    "prune": View("method=tree&panel=prune"),
    "validate": View("method=tree&panel=validate&folds=2&fold=1&nested=1", [expand_details]),
    "leaderboard": View("panel=leaderboard&folds=2"),
    "linear model": View("panel=compare&linear=1&beyond=1"),
    "compare": View("panel=compare&versus=forest,trees_5", [expand_details]),
    "luck": View("data=wave&panel=luck&versus=forest,trees_5", [expand_details]),
    "waterfall": View("data=three&panel=shap"),
    "SHAP derivation": View("panel=shap&shap=why"),
    "beeswarm": View("panel=shap&shap=all"),
    "similar rows": View("method=forest&panel=proximity"),
    "exercise": View("panel=exercises&exercise=adaboost-step"),
    "scratchpad": View("panel=scratchpad"),
    "loop": View("panel=code"),
    "program": View("panel=code&code=lab"),
    "list of lessons": View("guide=lessons"),
    "lesson editor": View("guide=author", ["New", "Add step", "Choice"]),
    "three-week unit": View("guide=unit"),
    "gradebook": View("guide=gradebook", ["Use its link"]),
    "guide": View("guide=gradient"),
    "lesson": View("lesson=islands"),
    "lesson task": View("lesson=by-hand", ["Yes", "Check"]),
    "open a table": View("", ["Open a file…"]),
    "table preview": View("", ["Open a file…", choose_file, expand_details, scroll_dialog_to_end]),
    "split and leak": View("data=adult&target=3&holdout=group&splitby=1&trees=1", ["Columns…"]),
    "choose a table": View("panel=evaluate&report=predict"),
    "opened model": View("trees=2&panel=evaluate&report=predict", [open_model_file]),
    "threshold": View("panel=threshold&threshold=0.3"),
    "scores": View("data=cancer&panel=evaluate"),
    "importance": View("data=penguins&panel=evaluate&report=importance"),
    "dependence": View("data=diabetes&panel=evaluate&report=dependence"),
    "pair dependence": View("trees=5&panel=evaluate&report=dependence&vary=1&pair=2"),
    "what if": View("data=penguins&trees=5&panel=whatif"),
    "sweep": View("data=penguins&panel=evaluate&report=sweep"),
    "predict": View(
        "",
        [
            "Open a file…",
            choose_file,
            "Use this table",
            "Evaluate",
            "Predict",
            upload_prediction_file,
        ],
    ),
}
