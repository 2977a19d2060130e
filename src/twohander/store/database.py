"""Opens a journal's database and brings it up to date."""

import sqlite3
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

import sqlalchemy as sa
from filelock import FileLock

from twohander.core.errors import BadInput, MissingSetup, ServiceFailure

REVISION = "0001"
_OUTAGE_SECONDS = 120
_MIGRATION_LOCK = 0x74776F68

Value = TypeVar("Value")


def postgres_url(written: str, environment: Mapping[str, str]) -> sa.URL:
    """The password may be in the show's `.env`, where it stays out of version control."""
    try:
        url = sa.make_url(written).set(drivername="postgresql+psycopg")
    except (sa.exc.ArgumentError, ValueError):
        raise BadInput("Write database_url as postgresql://USER@HOST:PORT/DATABASE.") from None
    url = url.update_query_dict({"connect_timeout": "10"} | dict(url.query))
    return url if url.password else url.set(password=environment.get("PGPASSWORD"))


def open_database(place: Path | sa.URL) -> sa.Engine:
    return _open_sqlite(place) if isinstance(place, Path) else _open_postgres(place)


def transact(engine: sa.Engine, work: Callable[[sa.Connection], Value]) -> Value:
    """Waits out a server's restart, since what it records may have been paid for."""
    deadline = time.monotonic() + _OUTAGE_SECONDS
    while True:
        try:
            with engine.begin() as connection:
                return work(connection)
        except sa.exc.OperationalError as error:
            if engine.dialect.name == "sqlite":
                raise MissingSetup(
                    f"The journal {engine.url.database} cannot be used ({error.orig})."
                    " Mend that and run the command again; what was finished is kept."
                ) from error
            if time.monotonic() > deadline:
                raise _unreachable(engine.url, error) from None
            time.sleep(0.25)


def _open_postgres(url: sa.URL) -> sa.Engine:
    engine = sa.create_engine(url, pool_size=2)
    try:
        with engine.begin() as connection:
            if _revision(connection) != REVISION:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
                _upgrade(connection, url.database)
    except sa.exc.OperationalError as error:
        raise _unreachable(url, error) from None
    except sa.exc.DatabaseError as error:
        raise MissingSetup(f"The database {url.database} cannot be set up: {error.orig}") from None
    return engine


class DatabaseDown(ServiceFailure):
    """The shared database does not answer."""


def _unreachable(url: sa.URL, error: sa.exc.OperationalError) -> DatabaseDown:
    cause = str(error.orig).partition("\n")[0]
    return DatabaseDown(
        f"The database {url.database} cannot be reached ({cause}). Check database_url in"
        " show.toml, and PGPASSWORD in the show's .env."
    )


def _open_sqlite(path: Path) -> sa.Engine:
    path.parent.mkdir(parents=True, exist_ok=True)
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=str(path)), connect_args={"timeout": 60}
    )
    sa.event.listen(engine, "connect", _commit_without_waiting_for_disk)
    try:
        with FileLock(path.with_suffix(".lock")), engine.connect() as connection:
            if _revision(connection) != REVISION:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
                # Python's driver would commit each CREATE alone, and a kill leave half of them.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                _upgrade(connection, path)
                connection.commit()
    except sa.exc.DatabaseError as error:
        raise MissingSetup(
            f"The journal {path} cannot be opened ({error.orig}). Check that the disk has room. If"
            " it is damaged, delete it: scripts and takes are kept elsewhere."
        ) from error
    return engine


def _commit_without_waiting_for_disk(connection: sqlite3.Connection, _: object) -> None:
    connection.execute("PRAGMA synchronous=NORMAL")


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(sa.text("SELECT version_num FROM alembic_version"))  # type: ignore[no-any-return]


def _upgrade(connection: sa.Connection, name: object) -> None:
    if (_revision(connection) or "") > REVISION:
        raise MissingSetup(f"The journal {name} is from a newer twohander. Upgrade twohander.")
    from alembic import command, config

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", "twohander.store:migrations")
    command.upgrade(settings, "head")
