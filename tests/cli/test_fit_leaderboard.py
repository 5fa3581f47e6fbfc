import json

from boosting_lab.cli import main
from boosting_lab.model_selection import leaderboard


def test_the_leaderboard_ranks_every_model_and_gives_its_options(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(leaderboard, "BOOSTING_ROUND_COUNTS", (2,))
    monkeypatch.setattr(leaderboard, "AVERAGING_ROUND_COUNT", 2)
    file = tmp_path / "line.csv"
    file.write_text(
        "size,price\n" + "".join(f"{n * 7 % 60}.5,{n * 7 % 60 * 3}.25\n" for n in range(60))
    )
    arguments = ["fit", str(file), "--target", "price", "--trees", "2", "--leaderboard"]

    assert main([*arguments, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)["leaderboard"]
    names = [model["name"] for model in report["models"]]
    assert (report["metric"], report["folds"]) == ("MSE", 5)
    assert (len(names), names[0], names[-1]) == (8, "linear", "constant")

    assert main(arguments) == 0
    assert "--method forest --trees 2 --depth 20" in capsys.readouterr().out
