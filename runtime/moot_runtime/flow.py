"""The whole path of a run.

    Asked → cache → Ended                on a hit; Held comes first if it waits for a twin in flight
    Asked → cache → Missed               which the planner takes for Asked, or writes if the cache is late
    Asked → planner → Planned ⇒ Task… → branch → Result… → aggregator → Joined
    Result → aggregator → Task           for a branch that stood by, when the one before gave no answer
    Joined ⇒ Ended                       when one result is the whole answer, or there is none
    Joined ⇒ Think → thinking → Merge    when confidence is low
    Joined ⇒ Merge → merger → Drafted → critic → Ended, or Merge once more

`→ node →` is a service's work. `⇒` follows from the stored message alone, so that whoever finds it
stored can finish the job of a worker that died after writing it.
"""

from moot_contracts.messages import (
    Asked,
    Drafted,
    Ended,
    Held,
    Joined,
    Merge,
    Message,
    Missed,
    Planned,
    Researched,
    Result,
    Task,
    Think,
)
from moot_contracts.subjects import subject
from moot_runtime import answers

CACHE = "cache"
RESEARCH = "research"


def follow_ups(message: Message) -> list[Message]:
    match message:
        case Planned():
            return [task for task in tasks(message) if task.assignment.after is None]
        case Joined(run=run, conversation=conversation, evidence=evidence, unsure=unsure):
            if unsure:
                return [Think(run=run, conversation=conversation, evidence=evidence, unsure=unsure)]
            if answers.needs_merger(evidence):
                return [Merge(run=run, conversation=conversation, evidence=evidence)]
            return [answers.conclude(run, evidence)]
    return []


def outcome(message: Message) -> str | None:
    """The subject that, once stored, shows that the message has been dealt with. So does the run's end."""
    run_id = message.run.id
    match message:
        case Asked(lookup=None) | Missed():
            return subject(run_id, Planned.stage)
        case Asked() | Held():
            return subject(run_id, Missed.stage)
        case Task():
            return subject(run_id, Result.stage, message.assignment.id)
        case Planned() | Result():
            return subject(run_id, Joined.stage)
        case Think():
            return subject(run_id, Merge.stage)
        case Merge():
            return subject(run_id, Drafted.stage, round=message.round)
        case Drafted():
            return subject(run_id, Merge.stage, round=message.round + 1)
    return None


def successors(message: Message) -> list[str]:
    """Every subject that a message can lead to. Following these finds a run with no wildcard read."""
    run_id, done = message.run.id, [*filter(None, [outcome(message)])]
    match message:
        case Asked() if message.lookup:
            return [*done, subject(run_id, Held.stage)]
        case Planned():
            return [*done, *(task.subject for task in tasks(message))]
        case Task(assignment=assignment) if assignment.branch == RESEARCH:
            return [*done, subject(run_id, Researched.stage, assignment.id, round=1)]
        case Researched():
            return [subject(run_id, Researched.stage, message.task, round=message.round + 1)]
        case Joined():
            return [subject(run_id, Think.stage if message.unsure else Merge.stage)]
    return done


def terminal(run_id: str) -> str:
    return subject(run_id, Ended.stage)


def tasks(planned: Planned) -> list[Task]:
    plan = planned.plan
    return [
        Task(
            run=planned.run,
            conversation=planned.conversation,
            assignment=assignment,
            question=plan.parts[assignment.part] if plan.parts else None,
            live=plan.live and assignment is plan.assignments[-1],
            closes_at=planned.closes_at,
        )
        for assignment in plan.assignments
    ]
