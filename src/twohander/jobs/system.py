"""What every process has to agree on for DBOS, in this release and in later ones."""

import json
import logging
import socket
from typing import Any

from dbos import DBOS, Serializer
from sqlalchemy import URL

from twohander.store.database import open_database, postgres_url
from twohander.store.show_folder import ShowFolder

APPLICATION = "twohander"
# DBOS would derive this from the source, and then leave jobs queued before an upgrade unrun.
VERSION = "1"
JOB = "job"
ANY_MACHINE = "jobs"
OPEN = ["ENQUEUED", "PENDING"]


class Json(Serializer):
    """DBOS pickles by default, which would let the database run code on every worker."""

    def serialize(self, data: Any) -> str:
        return json.dumps(data, default=str)

    def deserialize(self, serialized_data: str) -> Any:
        return json.loads(serialized_data)


def this_machine() -> str:
    return socket.gethostname()


def queue_of(machine: str | None) -> str:
    return f"machine-{machine.casefold()}" if machine else ANY_MACHINE


def ready_database(show: ShowFolder) -> str:
    """The address of the queue's database, which by then has its tables."""
    logging.getLogger("dbos").setLevel(logging.ERROR)
    show.create()
    if written := show.settings().database_url:
        url = postgres_url(written, show.environment())
        # This fails at once and says why, where DBOS would wait for ever.
        open_database(url).dispose()
        address = url.render_as_string(hide_password=False)
    else:
        address = str(URL.create("sqlite", database=str(show.workings / "jobs.sqlite")))
    with show.lock("queue"):
        DBOS.migrate(address)
    return address
