"""The plan for a task, which may hold words, data, or steps that its trigger chose."""

from hey_reachy.features.queue.request import Task
from hey_reachy.language.locale import reply
from hey_reachy.skills.plan import Choose, Converse, Plan, Say, Talk
from hey_reachy.understanding.planner import Planner
from hey_reachy.understanding.situation import Situation


def plan_for(task: Task, situation: Situation, planner: Planner) -> Plan:
    if task.only and not situation.name_for(task.only):
        return Plan("given", (Say(reply("switched_off")),))
    if task.only and planner.always_asks_model:
        choice = Choose(
            (task.only,), task.words, lambda _: planner.maker(situation).bound(task.steps)
        )
        return Plan(
            "model",
            (Converse(task.prompt, only=task.only) if situation.model_is_large else choice,),
        )
    if task.steps:
        return Plan("given", planner.maker(situation).bound(task.steps, quietly=task.is_unasked))
    if task.words:
        return planner.plan(task.words, situation, task.prompt)
    return Plan(
        "model", (Converse(task.prompt) if situation.model_is_large else Talk(task.prompt),)
    )
