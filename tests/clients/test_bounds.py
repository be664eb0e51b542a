"""What is streamed under `stop` is always the stored answer."""

from itertools import accumulate

from hypothesis import given
from hypothesis import strategies as st

from moot_contracts.hints import Chunk
from moot_contracts.values import Sampling
from moot_gateway.transcript import Transcript
from moot_runtime.bounds import bounded

TEXTS = st.text("ab ", min_size=1, max_size=4)


@given(st.lists(TEXTS, max_size=8), st.lists(TEXTS, max_size=3), TEXTS, st.none() | st.integers(0, 7))
def test_any_pieces_join_up_to_the_answer_cut_at_its_first_stop(pieces, stops, footer, lost):
    transcript, sent = Transcript(stops), []
    for index, (offset, text) in enumerate(
        zip(accumulate(map(len, pieces), initial=0), pieces, strict=False)
    ):
        if index != lost:
            sent.append(
                transcript.add(Chunk(channel="content", writer="w", attempt=1, offset=offset, text=text))
            )
    answer, _ = bounded("".join(pieces) + footer, "stop", Sampling(stop=stops))
    assert "".join(piece.text for piece in [*sent, *transcript.finish(answer, ())] if piece) == answer
    assert not any(stop in answer for stop in stops)


@given(st.lists(st.sampled_from(["7006652", "is", "https://example.org/a", "\n"])), st.integers(1, 30))
def test_a_cut_leaves_whole_words(words, most):
    text = " ".join(words)
    answer, finish = bounded(text, "stop", Sampling(max_tokens=most))
    assert answer.split() == text.split()[: len(answer.split())]
    assert finish == ("stop" if answer == text else "length")
