"""Seeded random work of two curators matches the reference model, after a replay and a restore too.

`DROLLERY_MODEL_SEEDS` sets how many scenarios run.
"""

import os
from contextlib import contextmanager
from pprint import pformat

from tests.installation import Installation, Member
from tests.model.scenario import Scenario
from tests.recovery import replay_events, start_restored_copy

SEED_COUNT = int(os.environ.get("DROLLERY_MODEL_SEEDS") or 2)
STEP_COUNT = 70


@contextmanager
def report_calls(scenario):
    try:
        yield
    except AssertionError as error:
        error.add_note(f"Calls so far:\n{pformat(scenario.log, width=200)}")
        raise


def run_steps(scenario, step_count):
    with report_calls(scenario):
        for _ in range(step_count):
            scenario.run_step()
            scenario.check_state()


def test_random_work_matches_the_model(tmp_path):
    with Installation(tmp_path / "original", "--no-models") as installation:
        scenarios = [Scenario(installation, seed) for seed in range(SEED_COUNT)]
        for scenario in scenarios:
            run_steps(scenario, STEP_COUNT)

        replay_events(installation)
        for scenario in scenarios:
            scenario.check_state()

        with start_restored_copy(installation, tmp_path) as restored:
            for scenario in scenarios:
                tokens = [c.http.headers["Authorization"].split()[1] for c in scenario.curators]
                scenario.curators = [Member(restored.url, token) for token in tokens]
                scenario.check_state()
                run_steps(scenario, STEP_COUNT // 5)
