"""On a real cluster of worker processes, on this machine."""

import numpy as np
import psutil
import pytest
from aligners.made_up import made_up, rows
from click.testing import CliRunner

import alignwidget as aw
from alignwidget.aligners import Workers, pipeline
from alignwidget.cli import main

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def corpus():
    return made_up(1500)


@pytest.fixture(scope="module")
def local(corpus):
    return aw.prealign(corpus, progress=False)


@pytest.fixture(scope="module")
def client(local):
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        yield client


def test_the_command_gives_the_local_bytes(client, corpus, tmp_path):
    aw.write(corpus, tmp_path / "text")
    line = ["align", str(tmp_path / "text"), "--method", "ibm2", "--symmetrize", "grow-diag", "--scores"]
    here, there = (
        CliRunner().invoke(main, line + more) for more in ([], ["--scheduler", client.scheduler.address])
    )
    assert there.exit_code == 0
    assert there.stdout == here.stdout


def test_a_learned_scorer_gives_the_local_links(client, corpus, monkeypatch):
    monkeypatch.setattr(pipeline, "_SCORED_PAIRS", 12)
    text = corpus[:40]
    options = {"learn_from": text["gold"].only(np.arange(40) < 5), "progress": False}
    here, there = aw.prealign(text, **options), aw.prealign(text, scheduler=client, **options)
    assert rows(there.candidates) == rows(here.candidates)


def test_killing_a_worker_midway_changes_no_bit(client, corpus, local, monkeypatch):
    submit, futures, killed = Workers._submit, [], []

    def submit_then_kill(workers, *task):
        futures.append(submit(workers, *task))
        if len(futures) == 12:  # During training, a worker that holds what the run still needs.
            distributed.wait(futures[-1])
            address = client.who_has([futures[-1]])[futures[-1].key][0]
            killed.append(client.run(lambda: psutil.Process().pid, workers=[address])[address])
            psutil.Process(killed[0]).kill()
        return futures[-1]

    monkeypatch.setattr(Workers, "_submit", submit_then_kill)
    layer = aw.prealign(corpus, scheduler=client, progress=False)
    assert killed
    assert len(futures) > 24
    assert rows(layer.candidates) == rows(local.candidates)
