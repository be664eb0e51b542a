"""All that a piece of research knows. It is stored after each round, and is the state's `research_result`."""

from dataclasses import dataclass

from pydantic import BaseModel

from moot_contracts.values import Failure, Source
from moot_runtime.text.claims import whole
from moot_runtime.text.words import share, terms

FOR_THE_MERGER, FOR_A_REPORT = 5, 10
_NEAR_MISS = 0.7


class Assistant(BaseModel):
    type: str
    description: str
    instructions: str


class Query(BaseModel):
    text: str
    private: bool = False
    """It holds words from the user's documents, so it is never sent to the web."""


@dataclass(frozen=True)
class Found:
    source: Source
    """Its text is a document's passage, or an engine's snippet."""
    query: str
    by: str
    rank: int


class SearchResult(BaseModel):
    round: int
    query: str
    found_by: str
    key: str
    """The same for the same page or passage."""
    title: str
    url: str | None = None
    file: str | None = None
    page: int | None = None
    unread: str | None = None
    """Why the page could not be fetched."""


class Summary(BaseModel):
    round: int
    source: Source
    """With the passages that bear most on the question."""
    summary: str
    """The best of their sentences."""
    score: float = 0
    relevant: bool = False
    reworded: bool = False
    """It was found relevant by its meaning."""
    leads: list[str] = []
    """Names that the source brings up and the question does not."""

    @property
    def evidence(self) -> Source:
        return self.source.model_copy(update={"text": self.summary})


class Evaluation(BaseModel):
    round: int
    relevant_count: int
    total_count: int


class Record(BaseModel):
    question: str
    """Made to stand alone."""
    assistant_info: Assistant
    search_queries: list[str] = []
    search_results: list[SearchResult] = []
    search_summaries: list[Summary] = []
    relevance_evaluation: Evaluation | None = None
    should_regenerate_queries: bool = True
    iteration_count: int = 0
    used_fallback_search: bool = False
    research_summary: str | None = None
    final_report: str | None = None
    set_aside: list[Found] = []
    """Too few to be worth a round's reading. They join the next round's results."""
    on_the_web: bool = False
    search_failures: dict[str, Failure] = {}
    """By engine. One that has failed is not asked again."""
    cacheable: bool = True

    @property
    def relevant(self) -> list[Summary]:
        """Best first."""
        return sorted((each for each in self.search_summaries if each.relevant), key=lambda each: -each.score)

    @property
    def covered(self) -> bool:
        """The evidence speaks of most of what is asked, in whatever words, and not just of its subject."""
        said = terms(" ".join(map(whole, self.evidence(FOR_THE_MERGER))))
        return share(terms(self.question), said) > 0.5 or any(each.reworded for each in self.relevant)

    @property
    def failure(self) -> Failure | None:
        """Why there may be more to find than was found."""
        causes = list(self.search_failures.values())
        if causes:
            return Failure(code=causes[0].code, message=" ".join(cause.message for cause in causes))
        if self.search_results and all(result.unread for result in self.search_results):
            why = "; ".join(dict.fromkeys(str(result.unread) for result in self.search_results[:3]))
            return Failure(code="fetch_failed", message=f"No page that was found could be read: {why}")
        return None

    def evidence(self, most: int) -> list[Source]:
        """The relevant summaries. A near miss or two go with them, since the judging is strict."""
        others = sorted((s for s in self.search_summaries if not s.relevant), key=lambda each: -each.score)
        near = [each for each in others[:2] if self.relevant and each.summary and each.score >= _NEAR_MISS]
        return [each.evidence for each in [*self.relevant, *near][:most]]
