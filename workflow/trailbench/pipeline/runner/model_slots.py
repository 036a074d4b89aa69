"""The chat models of one runner, and the slots that keep each within its `concurrency`."""

from collections import defaultdict

from trailbench.config.roles import ChatModel
from trailbench.models.chat import Chat
from trailbench.models.concurrency import Slots
from trailbench.models.pool import Models


class ChatSlots:
    """Opens each chat model once for each role. A model that both answers and judges has one set of slots for both."""

    def __init__(self, models: Models) -> None:
        self.models = models
        self._chats: dict[str, dict[str, Chat]] = defaultdict(dict)
        self._slots: dict[str, Slots] = {}

    def chat(self, role: str, model: ChatModel) -> Chat:
        """Return the model in this role."""
        by_role = self._chats[model.model_dump_json()]
        if role not in by_role:
            by_role[role] = self.models.chat(role, model)
        return by_role[role]

    def slots(self, chat: Chat) -> Slots:
        """Return the slots that all users of this chat's model share."""
        key = chat.model.model_dump_json()
        if key not in self._slots:
            by_role = self._chats[key]
            self._slots[key] = Slots(lambda: max(in_role.slots() for in_role in by_role.values()))
        return self._slots[key]
