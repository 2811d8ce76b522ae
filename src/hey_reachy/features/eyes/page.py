"""The page's route for the camera."""

from fastapi import APIRouter, Response

from hey_reachy.features.eyes.camera import Camera


def add_routes(api: APIRouter, camera: Camera) -> None:
    @api.get("/camera")
    def picture() -> Response:
        return Response(camera.fresh_frame().jpeg(), media_type="image/jpeg")
