"""Nothing acknowledged is lost or doubled in a storm. UPCOUNT_TEST_KILLS and UPCOUNT_TEST_SEED set its course."""

import asyncio
import os
import pickle
from dataclasses import replace

import pytest

from tests.faults import campaign, checks
from tests.faults.storm import storm
from tests.faults.table import PADDING

KILLS = int(os.environ.get("UPCOUNT_TEST_KILLS", "4"))
SEED = int(os.environ.get("UPCOUNT_TEST_SEED", "1"))


@pytest.fixture(scope="module")
def aftermath(tmp_path_factory):
    aftermath = asyncio.run(storm(tmp_path_factory.mktemp("storm"), seed=SEED, kills=KILLS))
    print(f"\n{aftermath}")
    return aftermath


@pytest.mark.parametrize("check", checks.CHECKS)
def test_after_a_storm(aftermath, check):
    for evidence in aftermath.tables:
        check(evidence)


def test_each_encounter_created_in_a_storm_is_listed_once(aftermath):
    assert aftermath.created and sorted(aftermath.listed) == sorted(aftermath.created)


def test_the_campaigns_party_took_each_blow_once(aftermath):
    evidence = aftermath.campaign
    campaign.every_blow_counts_once(evidence)
    for wrong in (evidence.hp + 1, evidence.hp - 1):
        with pytest.raises(AssertionError):
            campaign.every_blow_counts_once(replace(evidence, hp=wrong))


def test_the_campaign_has_the_fights_that_it_was_told_of(aftermath):
    campaign.every_fight_is_listed_once_and_one_at_most_is_unfinished(aftermath.campaign)


def test_the_campaign_has_each_file_of_monsters_once(aftermath):
    campaign.every_import_is_there_whole(aftermath.campaign)


def test_no_replica_met_an_error_that_it_did_not_expect(aftermath):
    assert "Traceback" not in aftermath.output


def test_the_storm_reached_the_writers(aftermath):
    assert any(sent.fate == "acknowledged" and sent.tries > 1 for table in aftermath.tables for sent in table.sent)


def test_the_storm_had_large_steps(aftermath):
    assert any(len(sent.events) > len(PADDING) for table in aftermath.tables for sent in table.sent)


def test_each_table_had_abilities_and_patches(aftermath):
    for table in aftermath.tables:
        assert table.patches and any("ability" in event for event in table.logs["gm"])


def _marked(evidence):
    return next(sent for sent in evidence.sent if sent.fate == "acknowledged" and sent.mark.startswith("#"))


def lose_an_event(evidence):
    del evidence.logs["gm"][-2]


def lose_a_step(evidence):
    del evidence.logs["gm"][_marked(evidence).events[0]["seq"] - 1 :]


def apply_a_step_twice(evidence):
    evidence.logs["gm"] += [event | {"step": len(evidence.logs["gm"]) + 1} for event in _marked(evidence).events]


def apply_a_refused_step(evidence):
    _marked(evidence).fate = "refused"


def refuse_a_repeat(evidence):
    _marked(evidence).refused_at = "9999"


def lose_the_end_of_a_step(evidence):
    evidence.logs["gm"].remove(_marked(evidence).events[-1])


def stream_an_event_twice(evidence):
    evidence.streams["spectator"].insert(5, evidence.streams["spectator"][5])


def deliver_the_last_step_first(evidence):
    evidence.deliveries.insert(0, evidence.deliveries[-1])


def deliver_again_under_a_new_id(evidence):
    evidence.deliveries.append(("another", evidence.deliveries[-1][1]))


def serve_an_old_state_as_the_latest(evidence):
    evidence.served_states.append((evidence.served_states[-1][0], evidence.served_states[0][1]))


@pytest.mark.parametrize(
    ("harm", "check"),
    [
        (lose_an_event, checks.the_log_has_no_gap),
        (lose_a_step, checks.every_acknowledged_step_is_there),
        (apply_a_step_twice, checks.no_step_is_there_twice_or_after_a_refusal),
        (apply_a_refused_step, checks.no_step_is_there_twice_or_after_a_refusal),
        (refuse_a_repeat, checks.no_repeat_of_a_step_that_is_there_was_refused),
        (lose_the_end_of_a_step, checks.no_step_is_partial),
        (stream_an_event_twice, checks.every_stream_has_the_whole_log_in_order),
        (deliver_the_last_step_first, checks.the_receiver_has_the_whole_log_in_order),
        (deliver_again_under_a_new_id, checks.the_receiver_has_the_whole_log_in_order),
        (serve_an_old_state_as_the_latest, checks.every_state_served_equals_a_replay_from_nothing),
    ],
)
def test_a_check_can_fail(aftermath, harm, check):
    evidence = pickle.loads(pickle.dumps(aftermath.tables[0]))
    harm(evidence)
    with pytest.raises(AssertionError):
        check(evidence)
