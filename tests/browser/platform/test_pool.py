"""Extra workers: the same results for any number of them."""

import pytest

# Requests extra workers for work of any length, and records their results and the last report.
POOL_SCRIPT = """() => {
  window.pool = { readyCount: 0, resultCount: 0 };
  Object.defineProperty(navigator, "deviceMemory", { value: 8 });
  Object.defineProperty(navigator, "hardwareConcurrency", { value: 1, writable: true });
  const parse = JSON.parse;
  JSON.parse = (...args) => {
    const reply = parse(...args);
    if (typeof reply?.extraWorkerCount === "number") reply.extraWorkerCount = 9;
    if (reply?.value?.completedCount) pool.report = JSON.stringify(reply.value);
    return reply;
  };
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message) {
    pool.resultCount += message.name === "pool.submit_result";
    if (message === "start") {
      this.addEventListener("message", ({ data }) => (pool.readyCount += data.type === "ready"));
    }
    post.call(this, message);
  };
}"""
SETTINGS = {"method": "forest", "data": "wave", "trees": 10, "depth": 3, "points": 60}


def run_reruns(lab):
    lab.open(**SETTINGS)
    lab.page.evaluate("pool.report = null")
    lab.open(**SETTINGS, panel="luck")
    return lab.page.evaluate("pool.report")


@pytest.mark.slow
def test_reruns_are_identical_for_any_worker_count(lab):
    page = lab.open(**SETTINGS).page
    page.evaluate(POOL_SCRIPT)
    expected = run_reruns(lab)
    assert '"completedCount":30' in expected
    assert len(page.workers) == 1
    for worker_count in (1, 3):
        page.evaluate(f"navigator.hardwareConcurrency = {worker_count + 1}")
        assert run_reruns(lab) == expected  # while the workers start
        page.wait_for_function(f"() => pool.readyCount === {worker_count}")
        page.evaluate("pool.resultCount = 0")
        for _ in range(10):  # a worker's first task also imports its code, and may come too late
            assert run_reruns(lab) == expected
            if page.evaluate("pool.resultCount"):
                break
        assert page.evaluate("pool.resultCount")
        assert len(page.workers) == worker_count + 1
