"""The API's two longest tests, on the pairs of a system and a game that `tests/api` leaves out to stay quick."""

import pytest

from tests.api import test_secrets, test_views
from tests.support.random_play import OTHER_FIGHTS

pytestmark = pytest.mark.parametrize(("system", "seed", "game"), OTHER_FIGHTS)
api = test_secrets.api


async def test_secrets_are_kept(api, system, seed, game, caplog):
    await test_secrets.test_no_byte_that_a_player_can_get_holds_a_marker(api, system, seed, game, caplog)


async def test_patches_add_up(api, replica, monkeypatch, system, seed, game):
    await test_views.test_a_patched_state_is_the_whole_state_for_every_seat(
        api, replica, monkeypatch, system, seed, game
    )
