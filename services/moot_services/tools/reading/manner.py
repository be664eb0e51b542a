"""Requests for a form that a tool's answer has anyway, and which therefore ask for nothing more."""

from moot_services.tools.reading.sheet import Sheet, compiled

_ANY = (
    r"(?:answer|reply|respond) (?:with|in)|(?:just|only) (?:give me )?the (?:number|answer|result)"
    r"|(?:number|answer|result) only|no (?:explanation|steps|working)(?: needed)?|ballpark(?: is fine)?"
    r"|thanks? (?:you )?(?:a lot|a bunch|in advance|so much|very much)|much appreciated|real quick|by the way"
    r"|out of curiosity|any idea|happen to know|good (?:morning|evening)|quick one|sanity check|remind me"
)
_CLOCK = r"(?:12|24)[- ]?(?:h|hr|hour)(?: (?:format|time|clock))|24h|hh:mm|military time|am/pm"
_CENTS = r"(?:rounded |round )?to (?:the (?:nearest )?(?:cent|penny)|2 (?:decimal places|decimals|dp))"
_FOR_TOOLS = {
    "date_add": r"yyyy-mm-dd|iso(?: 8601)?(?: date)?",
    "date_difference": r"(?:not counting|not including|excluding) the (?:start|first|end|last) (?:day|date)",
    "convert_time|time_add|from_unix_time": _CLOCK,
    r"\w+_probability": r"(?:exact |simplified |reduced )?fraction|decimal|percent(?:age)?|lowest terms",
    "hash_text|encode_text": r"(?:no|without(?: a)?) (?:trailing )?(?:newline|quotes)|utf-?8|lowercase hex",
    r"\w+_value|loan_payment": _CENTS,
    "growth_rate|effective_rate": r"percent(?:age)?",
    "subnet_facts": r"dotted(?:[ -]decimal| quad)?",
}


def take_manner(sheet: Sheet, tool: str) -> None:
    forms = [form for tools, form in _FOR_TOOLS.items() if compiled(tools).fullmatch(tool)]
    lead = r"(?:(?:as|in|use|using) )?(?:an? |the )?"
    pattern = rf"\b{lead}(?:{'|'.join([_ANY, *forms])})(?: format| form)?\b"
    sheet.text = compiled(pattern).sub(lambda found: " " * len(found[0]), sheet.text)
