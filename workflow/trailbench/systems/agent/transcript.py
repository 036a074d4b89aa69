"""An agent's conversation, kept within the context."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace

from trailbench.errors import Failure
from trailbench.models.backends.interface import Message, prompt_tokens
from trailbench.records.answers import Step
from trailbench.records.documents import pages_of
from trailbench.resources import prompt
from trailbench.systems.base.showing import Shown, show
from trailbench.systems.base.system import Observation
from trailbench.text.tokens import clip, count_tokens

# Removing text breaks the server's cached prefix, so when some must go, enough goes to last a few turns.
REFILL = 0.75
LEAST_OBSERVATION = 60
BRIEF_ARGUMENT = 30


@dataclass
class _Turn:
    step: Step
    observation: Observation
    ending: str
    shown: Shown
    observed: bool = True
    """The observation is still in the conversation."""
    brief: bool = False
    """The thought has gone too."""

    repeated: bool = False

    def messages(self) -> list[Message]:
        step = self.step
        thought, argument = ("", clip(step.argument, BRIEF_ARGUMENT)) if self.brief else (step.thought, step.argument)
        action = json.dumps({"thought": thought, "tool": step.tool, "argument": argument}, ensure_ascii=False)
        return [{"role": "assistant", "content": action}, {"role": "user", "content": self.result}]

    @property
    def result(self) -> str:
        return f"{self.shown.text}\n\n{self.ending}" if self.observed else prompt("agent_removed")


class Transcript:
    """Older observations give way first, then older thoughts, then the oldest turns. The newest is cut last."""

    def __init__(self, opening: list[Message], room: int) -> None:
        self.room = room
        self._opening = opening
        self._turns: list[_Turn] = []
        self._dropped = 0

    def add(self, step: Step, observe: Callable[[], Observation], tokens: int, ending: str) -> None:
        """An action whose result is still in view is not carried out again."""
        repeated = self._still_shows(step.tool, step.argument)
        observation = Observation(prompt("agent_repeated")) if repeated else self._without_repeats(observe())
        shown = show(observation, tokens)
        self._turns.append(_Turn(step, observation, ending, shown, repeated=repeated))

    def tell(self, news: str) -> None:
        """After the newest result, which the model has not seen yet."""
        if news and self._turns:
            self._turns[-1].ending = f"{news}\n{self._turns[-1].ending}"

    def _without_repeats(self, observation: Observation) -> Observation:
        """A ranking's passages that are still in view are only named, so that the next ones take their place."""
        if observation.in_full is None:
            return observation
        seen = [passage for turn in self._turns if turn.observed for passage in turn.shown.passages]
        repeats = [
            each
            for each in observation.passages
            if any(
                (old.document, old.page) == (each.document, each.page) and each.text.strip("… ") in old.text
                for old in seen
            )
        ]
        if not repeats:
            return observation
        named = "; ".join(f"{page.document}, page {page.page}" for page in pages_of(repeats))
        note = f"{observation.note}\nShown above already: {named}.".lstrip()
        return replace(observation, note=note, passages=[each for each in observation.passages if each not in repeats])

    def _still_shows(self, tool: str, argument: str) -> bool:
        return any(
            turn.observed and not turn.repeated and (turn.step.tool, turn.step.argument) == (tool, argument)
            for turn in self._turns
        )

    def fitted(self) -> list[Message]:
        """The conversation within `room`."""
        if self._size() > self.room and self._turns:
            self._make_room()
        if self._size() > self.room:
            raise Failure("context_overflow", "the question and one observation do not fit the context")
        return self._messages()

    def mark_seen(self) -> None:
        """Records in the newest step what the model has now been shown of it."""
        if self._turns:
            step, shown = self._turns[-1].step, self._turns[-1].shown
            step.observation, step.cut = shown.text, shown.cut
            step.read, step.tokens_read = pages_of(shown.passages), shown.tokens_read

    def _make_room(self) -> None:
        *older, newest = self._turns
        for number, turn in enumerate(older[self._dropped :], self._dropped + 1):
            # A short result, such as a calculator's, would free less than it is worth.
            if turn.observed and count_tokens(turn.shown.text) > LEAST_OBSERVATION:
                last_to_go = turn is older[-1]
                if self._size() <= self.room * (1 if last_to_go else REFILL):
                    break
                turn.observed = False
                newest.step.gave_way.append(number)
        spare = count_tokens(newest.shown.text) - min(count_tokens(newest.shown.text), self.room // 3)
        for turn in self._turns:
            turn.brief = turn.brief or self._size() - spare > self.room
        while self._dropped < len(older) and self._size() - spare > self.room:
            if older[self._dropped].observed:
                newest.step.gave_way.append(self._dropped + 1)
            older[self._dropped].observed = False
            self._dropped += 1
        if (excess := self._size() - self.room) > 0:
            newest.shown = show(newest.observation, max(count_tokens(newest.shown.text) - excess, LEAST_OBSERVATION))

    def _messages(self) -> list[Message]:
        system, question = self._opening
        if self._dropped:
            question = {"role": "user", "content": f"{question['content']}\n\n{prompt('agent_dropped')}"}
        turns = self._turns[self._dropped :]
        if turns and turns[0].step.tool == "passages":
            # The model did not ask for these, so they come with the question.
            question = {"role": "user", "content": f"{turns.pop(0).result.rstrip()}\n\n{question['content']}"}
        return [system, question, *(message for turn in turns for message in turn.messages())]

    def _size(self) -> int:
        return prompt_tokens(self._messages())
