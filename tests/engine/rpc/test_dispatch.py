import json

import numpy as np
import pytest

from boosting_lab.ensembles import METHODS
from boosting_lab.errors import InputError
from boosting_lab.rendering import snapshot_builder
from boosting_lab.rpc.dispatch import Dispatcher, Reply, call_handler
from boosting_lab.rpc.serialization import encode_message
from boosting_lab.runs.session import Session
from boosting_lab.utils.scheduling import run_to_completion


def decode_header(block):
    return json.loads(block[4 : 4 + int.from_bytes(block[:4], "little")])


def collect_replies(dispatcher, job_id):
    return [decode_header(block) for block in iter(lambda: dispatcher.step_job(job_id), None)]


def test_arrays_follow_the_header_on_eight_byte_boundaries():
    block = encode_message(
        Reply({"flags": np.array([True]), "values": np.array([1.5, 2.5]), "missing": np.nan})
    )
    value = decode_header(block)["value"]
    assert value == {
        "flags": {"$array": ["uint8", 0, 1]},
        "values": {"$array": ["float64", 8, 2]},
        "missing": None,
    }
    assert len(block) % 8 == 0
    assert np.frombuffer(block[-16:]).tolist() == [1.5, 2.5]


def test_a_run_streams_a_head_then_every_round_then_an_end(monkeypatch):
    monkeypatch.setattr(snapshot_builder, "FIRST_SLICE_SECONDS", 0)
    dispatcher = Dispatcher()
    dispatcher.start_job(1, "run.stream_run", json.dumps({"settings": {"trees": 5}}))
    *parts, last = collect_replies(dispatcher, 1)
    snapshots = [part["value"] for part in parts]
    assert [bool(s["header"]) for s in snapshots] == [True] + [False] * (len(parts) - 1)
    assert sum(s["batch"]["roundCount"] for s in snapshots) == 6
    assert snapshots[-1]["result"] == {"bestRound": 5, "stopReason": None, "halvedRoundCount": 0}
    assert last == {"value": None, "done": True, "errorMessage": None, "extraWorkerCount": None}


def test_invalid_settings_give_an_error_message():
    dispatcher = Dispatcher()
    dispatcher.start_job(1, "run.stream_run", json.dumps({"settings": {"depth": 99}}))
    (reply,) = collect_replies(dispatcher, 1)
    assert reply["errorMessage"] == "“depth” must be a whole number from 1 to 20, not “99”."


def test_load_run_waits_for_a_streaming_run_and_finishes_a_cancelled_one(monkeypatch):
    monkeypatch.setattr(snapshot_builder, "FIRST_SLICE_SECONDS", 0)
    dispatcher = Dispatcher()
    dispatcher.start_job(1, "run.stream_run", json.dumps({"settings": {"trees": 9}}))
    dispatcher.step_job(1)
    waiting = dispatcher.session.load_run({"trees": 9})
    for _ in range(20):
        assert next(waiting) is None
    dispatcher.drop_job(1)
    assert run_to_completion(waiting).round_count == 9


def test_view_settings_do_not_affect_the_run_cache():
    session = Session()
    first = run_to_completion(session.load_run({"trees": 3}))
    assert run_to_completion(session.load_run({"trees": 3, "round": 1})) is first
    assert run_to_completion(session.load_run({"trees": 4})) is not first


@pytest.mark.parametrize("name", ["run.parse_settings", "run.unknown", "unknown.stream_run"])
def test_an_unregistered_call_is_refused_by_name(name):
    with pytest.raises(InputError, match=f"No handler is registered for the call '{name}'"):
        call_handler(Session(), name, {})


def test_a_warm_up_fits_every_method_and_keeps_the_displayed_run(monkeypatch):
    monkeypatch.setattr("boosting_lab.rpc.handlers.run.WARM_UP_PASSES", 1)
    monkeypatch.setattr("boosting_lab.rpc.handlers.run.WARM_UP_TREES", 2)
    snapshots = []
    monkeypatch.setattr("boosting_lab.rpc.handlers.run.encode_message", snapshots.append)
    session = Session()
    displayed_run = run_to_completion(session.load_run({"trees": 2}))
    run_to_completion(call_handler(session, "run.warm_up", {"method": "forest"}))
    assert sum(snapshot.result is not None for snapshot in snapshots) == 1 + len(METHODS)
    assert run_to_completion(session.load_run({"trees": 2})) is displayed_run
