"""Pictures in: the camera, faces, vision and clips."""
