"""Builds the skills that operate the home."""

from hey_reachy.abilities.home.orders import Orders
from hey_reachy.abilities.home.reach import Guards, HomeReach
from hey_reachy.abilities.home.skills import HomeSkills
from hey_reachy.links.home_assistant.feature import the_home
from hey_reachy.pipeline.models.feature import the_encoder
from hey_reachy.wiring.app import App, Feature, Part


@Part
def the_home_orders(app: App) -> Orders:
    orders = Orders(the_home(app), HomeReach(the_home(app), Guards(the_encoder(app))))
    if orders.home.is_set_up:
        app.subscribe(orders.notice)
    return orders


FEATURE = Feature(skills={HomeSkills: lambda app: HomeSkills(the_home(app), the_home_orders(app))})
