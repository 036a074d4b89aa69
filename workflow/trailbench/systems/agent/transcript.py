"""An agent's conversation, kept within the context."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace

from trailbench.errors import Failure
from trailbench.models.backends.interface import Message, prompt_tokens, user_message
from trailbench.records.answers import Step
from trailbench.records.documents import Passage, pages_of
from trailbench.resources import prompt
from trailbench.systems.base.showing import Shown, show
from trailbench.systems.base.system import Observation
from trailbench.text.tokens import clip, count_tokens

# Removing text breaks the server's cached prefix. So a transcript that is too long is cut to this share of the room,
# which lasts a few turns.
SHARE_AFTER_REMOVING = 0.75
LEAST_OBSERVATION_TOKENS = 60
BRIEF_ARGUMENT_TOKENS = 30


@dataclass
class _Turn:
    """One action and its result, and how much of the two is still in the conversation."""

    step: Step
    observation: Observation
    ending: str
    """What the model is told after the result, such as how many steps it has left."""
    shown: Shown
    in_view: bool = True
    """Whether the observation is still in the conversation."""
    brief: bool = False
    """Whether the thought has been removed, and the argument shortened."""
    repeated: bool = False
    """Whether the action repeated one whose result was in view, and so was not carried out."""

    def messages(self) -> list[Message]:
        """Return the model's action and the reply to it."""
        action = {"thought": self.step.thought, "tool": self.step.tool, "argument": self.step.argument}
        if self.brief:
            action["thought"] = ""
            action["argument"] = clip(self.step.argument, BRIEF_ARGUMENT_TOKENS)
        return [
            {"role": "assistant", "content": json.dumps(action, ensure_ascii=False)},
            user_message(self.result, list(self.shown.images.values()) if self.in_view else []),
        ]

    @property
    def result(self) -> str:
        """Return what the tool showed, or a notice that this has been removed."""
        return f"{self.shown.text}\n\n{self.ending}" if self.in_view else prompt("agent_removed")


class Transcript:
    """The messages of an agent's conversation, shortened as needed to fit `room`.

    Older observations are removed first, then older thoughts, then the oldest turns. The newest result is cut last.
    """

    def __init__(self, opening: list[Message], room: int) -> None:
        self.room = room
        self._opening = opening
        self._turns: list[_Turn] = []
        self._dropped = 0  # how many of the oldest turns are left out altogether

    def add(self, step: Step, observe: Callable[[], Observation], tokens: int, ending: str) -> None:
        """Add a turn with the result of `observe`. An action whose result is still in view is not carried out again."""
        repeated = self._still_shows(step.tool, step.argument)
        observation = Observation(prompt("agent_repeated")) if repeated else self._without_repeats(observe())
        shown = show(observation, tokens)
        self._turns.append(_Turn(step, observation, ending, shown, repeated=repeated))

    def tell(self, news: str) -> None:
        """Put the news after the newest result, which the model has not seen yet."""
        if news and self._turns:
            newest = self._turns[-1]
            newest.ending = f"{news}\n{newest.ending}"

    def fitted(self) -> list[Message]:
        """Return the conversation's messages, shortened to fit `room`."""
        if self._size() > self.room and self._turns:
            self._make_room()
        if self._size() > self.room:
            raise Failure("context_overflow", "the question and one observation do not fit the context")
        return self._messages()

    def mark_seen(self) -> None:
        """Record in the newest step how much of its result the model has been shown."""
        if not self._turns:
            return
        newest = self._turns[-1]
        newest.step.observation = newest.shown.text
        newest.step.cut = newest.shown.cut
        newest.step.read = newest.shown.pages
        newest.step.images = list(newest.shown.images)
        newest.step.tokens_read = newest.shown.tokens_read

    def _without_repeats(self, observation: Observation) -> Observation:
        """Replace a ranking's passages that are still in view by their pages' names, so that the next ones move up."""
        if observation.in_full is None:
            return observation
        repeats = [passage for passage in observation.passages if self._is_in_view(passage)]
        if not repeats:
            return observation
        named = "; ".join(f"{page.document}, page {page.page}" for page in pages_of(repeats))
        note = f"{observation.note}\nShown above already: {named}.".lstrip()
        new_passages = [passage for passage in observation.passages if passage not in repeats]
        return replace(observation, note=note, passages=new_passages)

    def _is_in_view(self, passage: Passage) -> bool:
        """Say whether a result that is still in the conversation has all of the passage's text."""
        text = passage.text.strip("… ")
        for turn in self._turns:
            if not turn.in_view:
                continue
            for earlier in turn.shown.passages:
                if earlier.document == passage.document and earlier.page == passage.page and text in earlier.text:
                    return True
        return False

    def _still_shows(self, tool: str, argument: str) -> bool:
        """Say whether the conversation still has the result of this very action."""
        steps_in_view = [turn.step for turn in self._turns if turn.in_view and not turn.repeated]
        return any(step.tool == tool and step.argument == argument for step in steps_in_view)

    def _make_room(self) -> None:
        """Shorten the conversation until it fits, giving up the least useful text first."""
        self._remove_old_observations()

        # What the newest result takes beyond a third of the room is not worth a thought or a turn.
        newest = self._turns[-1]
        newest_tokens = count_tokens(newest.shown.text) + newest.shown.image_tokens
        spare = max(0, newest_tokens - self.room // 3)
        self._remove_thoughts(self.room + spare)
        self._drop_oldest_turns(self.room + spare)

        excess = self._size() - self.room
        if excess > 0:
            newest.shown = show(newest.observation, max(newest_tokens - excess, LEAST_OBSERVATION_TOKENS))

    def _remove_old_observations(self) -> None:
        """Remove observations before the newest, oldest first, until there is room for a few more turns."""
        *older, newest = self._turns
        for number, turn in enumerate(older[self._dropped :], self._dropped + 1):
            # A short result, such as a calculator's, would free less than it is worth.
            if not turn.in_view or count_tokens(turn.shown.text) + turn.shown.image_tokens <= LEAST_OBSERVATION_TOKENS:
                continue
            # The previous turn's result goes only if the conversation does not fit with it.
            limit = self.room if turn is older[-1] else self.room * SHARE_AFTER_REMOVING
            if self._size() <= limit:
                break
            turn.in_view = False
            newest.step.gave_way.append(number)

    def _remove_thoughts(self, limit: int) -> None:
        """Make turns brief, oldest first, while the conversation has more than `limit` tokens."""
        for turn in self._turns:
            if not turn.brief and self._size() > limit:
                turn.brief = True

    def _drop_oldest_turns(self, limit: int) -> None:
        """Leave out whole turns before the newest while the conversation has more than `limit` tokens."""
        *older, newest = self._turns
        while self._dropped < len(older) and self._size() > limit:
            oldest = older[self._dropped]
            if oldest.in_view:
                newest.step.gave_way.append(self._dropped + 1)
            oldest.in_view = False
            self._dropped += 1

    def _messages(self) -> list[Message]:
        """Return the conversation as it stands, whether or not it fits."""
        system, question = self._opening
        if self._dropped:
            question = {**question, "content": f"{question['content']}\n\n{prompt('agent_dropped')}"}
        turns = self._turns[self._dropped :]
        if turns and turns[0].step.tool == "passages":
            # The model did not ask for these, so they come with the question.
            first_passages = turns.pop(0).result.rstrip()
            question = {"role": "user", "content": f"{first_passages}\n\n{question['content']}"}
        messages = [system, question]
        for turn in turns:
            messages += turn.messages()
        return messages

    def _size(self) -> int:
        return prompt_tokens(self._messages())
