"""Telling a GM how to get into a fight or a campaign that has just been made."""

from urllib.parse import quote

from upcount.cli.connection import Connection
from upcount.cli.terminal import say
from upcount_schemas.campaigns import OpenedCampaign
from upcount_schemas.encounters import Opened


def table_link(connection: Connection, opened: Opened | OpenedCampaign) -> str:
    page = "campaign" if isinstance(opened, OpenedCampaign) else "fight"
    return f"{connection.url}/#/{page}/{quote(opened.id, safe='')}?token={quote(opened.gm_token, safe='')}"


def say_keys(connection: Connection, opened: Opened | OpenedCampaign) -> None:
    say(f"ID:       {opened.id}")
    say(f"GM token: {opened.gm_token}")
    say(f"Table:    {table_link(connection, opened)}")
