"""Facts from a document. The model proposes them, and code keeps those that the sentence bears out."""

import json
import re
import time
from collections.abc import Iterable, Iterator

from pydantic import BaseModel, Field

from moot_contracts.values import Sampling
from moot_runtime.graph.facts import Fact
from moot_runtime.graph.store import distinct
from moot_runtime.models.replies import find_json
from moot_runtime.models.seam import Model, Prompt, assistant, system, user
from moot_runtime.reading.passages import sentences
from moot_runtime.text.words import FUNCTION_WORDS, terms, words

_SECONDS_A_CALL = 300
_LONGEST_SENTENCE = 600
_LONGEST_NAME = 8
_NAMES_SOMETHING = re.compile(r"[A-Z\d]|\w[-_./]\w")
_NOT_ASSERTED = re.compile(
    r"\?|n['’]t\b|\b(not|no|never|neither|nor|if|unless|whether|might|could|would|should|formerly|denied"
    r"|(?-i:may)|perhaps|rumou?red|allegedly|plans?|used to)\b",
    re.IGNORECASE,
)
_INSTRUCTIONS = (
    "List the facts that the sentence states, as JSON. Copy each subject, relation and object from it."
)
_EXAMPLES = {
    "The Rhine flows through Basel and Cologne.": [
        ("Rhine", "flows through", "Basel"),
        ("Rhine", "flows through", "Cologne"),
    ],
    "Nokia, which is based in Espoo, was founded by Fredrik Idestam.": [
        ("Nokia", "based in", "Espoo"),
        ("Nokia", "founded by", "Fredrik Idestam"),
    ],
    "Lima is the capital of Peru.": [("Lima", "capital of", "Peru")],
}


class _Proposal(BaseModel):
    subject: str
    relation: str
    object: str


class _Proposals(BaseModel):
    facts: list[_Proposal] = Field(json_schema_extra={"maxItems": 6})


async def extract_facts(model: Model, passages: Iterable[tuple[str, int | None]]) -> list[Fact]:
    """One model call for each sentence that asserts something of a name. A model's failure is raised."""
    facts, seen = [], set()
    for text, page in passages:
        for sentence in _sentences(text):
            if sentence not in seen:
                seen.add(sentence)
                reply = await model.complete(_prompt(sentence), until=time.time() + _SECONDS_A_CALL)
                found = find_json(reply.text, _Proposals)
                checked = (_verified(each, sentence) for each in (found.facts if found else ()))
                facts += [Fact(*triple, passage=sentence, page=page) for triple in checked if triple]
    return distinct(facts)


def _sentences(text: str) -> Iterator[str]:
    for piece in sentences(re.sub(r"(?m)^#+ .*", "", text)):
        sentence = " ".join(piece.split())
        fits = len(sentence) <= _LONGEST_SENTENCE and len(words(sentence)) >= 3
        if fits and _NAMES_SOMETHING.search(sentence[1:]) and not _NOT_ASSERTED.search(sentence):
            yield sentence


def _prompt(sentence: str) -> Prompt:
    turns = [system(_INSTRUCTIONS)]
    for example, triples in _EXAMPLES.items():
        facts = [dict(zip(_Proposal.model_fields, triple, strict=True)) for triple in triples]
        turns += [user(example), assistant(json.dumps({"facts": facts}))]
    sampling = Sampling(temperature=0, max_tokens=300)
    return Prompt([*turns, user(sentence)], sampling, _Proposals.model_json_schema())


def _verified(proposal: _Proposal, sentence: str) -> tuple[str, str, str] | None:
    """The sentence must give the subject, then the relation's words, then the object."""
    subject = _find(proposal.subject, sentence, 0)
    object_ = subject and _find(proposal.object, sentence, subject.end())
    if not (subject and object_) or subject[0].casefold() == object_[0].casefold():
        return None
    between, relation = sentence[subject.end() : object_.start()], words(proposal.relation)
    while len(relation) > 1 and relation[0] in ("is", "are", "was", "were", "the", "a", "an"):
        del relation[0]
    stated = terms(" ".join(relation)) <= terms(between) and set(relation) & set(words(between))
    # Losing or gaining a "by" turns a fact round.
    turned = "by" not in words(between) if "by" in relation else words(between)[-1:] == ["by"]
    if not stated or turned:
        return None
    return subject[0], " ".join(relation), object_[0]


def _find(name: str, sentence: str, start: int) -> re.Match[str] | None:
    name = re.sub(r"^(the|an?) ", "", name.strip(" .,"), flags=re.IGNORECASE)
    if len(name.split()) > _LONGEST_NAME or set(words(name)) <= FUNCTION_WORDS:
        return None
    return re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.IGNORECASE).search(sentence, start)
