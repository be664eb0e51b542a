"""What an answer says beside its entities, each on a line of its own. `moot eval` leaves these unscored."""

import re

PATH = "Followed in the graph: {}."
CUT = "The list is cut: it shows {} of {}."
BEST_FIT = "Not every word was understood. This is what fits best in your facts:"
LEFT_ASIDE = "The graph does not record “{}”, so this leaves it aside."
NAMESAKE = "This is about “{}” in your own facts, and nothing else of that name.{}"
TAKEN = "“{}” was taken to mean *{}*."

_EVERY = (PATH, CUT, BEST_FIT, LEFT_ASIDE, NAMESAKE, TAKEN)
ANY = re.compile(
    "|".join(f"^{re.escape(each)}.*".replace(re.escape("{}"), ".*?") for each in _EVERY), re.MULTILINE
)


def opening(remark: str) -> str:
    return remark.partition("{}")[0]
