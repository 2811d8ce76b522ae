"""Opens the queue, which lasts through every change of the settings."""

from hey_reachy.pipeline.models.feature import the_backends
from hey_reachy.pipeline.models.settings import ModelSettings
from hey_reachy.pipeline.queue.queue import Queue
from hey_reachy.pipeline.queue.reports import Reports
from hey_reachy.wiring.app import App, Feature, Part


@Part
def the_queue(app: App) -> Queue:
    reports = Reports(
        app.publish,
        lambda: the_backends(app).first,
        lambda: app.settings(ModelSettings).max_model_calls,
        app.without_secrets,
    )
    return app.keep(Queue(reports))


QUEUE = Feature(parts=[the_queue])
