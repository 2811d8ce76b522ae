"""Offers the routines to the planner and the page."""

from dataclasses import replace

from fastapi import APIRouter

from hey_reachy.abilities.routines.routines import Routines, Stored, key_of
from hey_reachy.core.errors import WrongField
from hey_reachy.core.serving import Name, require_version, version_of
from hey_reachy.core.storage import Document
from hey_reachy.pipeline.toolbox.feature import the_personas, the_preparer
from hey_reachy.pipeline.understanding.feature import the_planner
from hey_reachy.pipeline.understanding.situation import Situation
from hey_reachy.pipeline.undo.feature import the_last_change
from hey_reachy.skills.plan import Ask, Plan
from hey_reachy.wiring.app import App, Feature, Part
from hey_reachy.wiring.openings import the_routines


@Part
def _the_routines(app: App) -> Routines:
    def plan_for(orders: str) -> Plan:
        persona, planner = the_personas(app).current(), the_planner(app)
        situation = Situation(persona.known, persona.name_for)
        plan = replace(planner, always_asks_model=False).plan(orders, situation)
        # The whole routine is said back for a yes, so a step needs no "shall I?" of its own.
        steps = (e.call if isinstance(e, Ask) and e.is_a_doubt else e for e in plan.steps)
        return replace(plan, steps=tuple(steps))

    document = Document(app.data_folder / "routines.v1.json", Stored, dry_run=app.mode.dry_run)
    return Routines(document, the_preparer(app), plan_for, the_last_change(app))


def _add_routes(app: App, api: APIRouter) -> None:
    @api.get("/routines")
    def listed() -> list[dict[str, str]]:
        known = _the_routines(app).document.read().routines.values()
        return [e.model_dump(exclude={"calls"}) | {"version": version_of(e.orders)} for e in known]

    @api.put("/routines")
    def save(phrase: Name, orders: Name, was: Name, version: Name = "") -> None:
        """The owner's tap is the yes."""
        if version and (old := _the_routines(app).document.read().routines.get(key_of(was))):
            require_version(version, old.orders, old.orders)
        deed = _the_routines(app).making(phrase.strip(), orders.strip(), was)
        if deed.carry_out and not (result := deed.carry_out()).is_done:
            raise WrongField("orders", result.text)

    @api.delete("/routines")
    def delete(phrase: Name) -> str:
        return _the_routines(app).put({key_of(phrase): None})


FEATURE = Feature(
    skills={Routines: _the_routines},
    routes=[_add_routes],
    fills=[the_routines.filled_by(lambda app: _the_routines(app).steps_for)],
)
