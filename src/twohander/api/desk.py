"""Calls that are made outside a production: by the critic, an edit or a comparison."""

from twohander.api.run import PreparedModel, Run
from twohander.core.chat import Chat
from twohander.gate.chat import GatedChat
from twohander.gate.gate import Gate


class Desk:
    """A gate for work that belongs to no production. It opens no journal until it is used."""

    def __init__(self, run: Run, job: str, scope: str) -> None:
        self._run, self._job, self._scope = run, job, scope
        self._gate: Gate | None = None

    @property
    def gate(self) -> Gate:
        if self._gate is None:
            self._gate = self._run.gate(self._job, self._scope)
        return self._gate

    @property
    def spent_usd(self) -> float:
        return self._gate.purse.spent_usd if self._gate else 0.0

    @property
    def chat_calls(self) -> int:
        return self._gate.calls["chat"] if self._gate else 0

    def chat(self, model: PreparedModel, role: str) -> Chat:
        journal = self._run.journal
        return GatedChat(model.backend, model.abilities, self.gate, journal, role, self._scope)

    async def __aenter__(self) -> "Desk":
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if self._gate:
            await self._gate.__aexit__(kind, error, trace)
