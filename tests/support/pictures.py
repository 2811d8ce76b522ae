"""Drawn faces, and videos of them."""

import math

import cv2
import numpy as np

from hey_reachy.devices.eyes.tracking import FOCAL_LENGTH

WIDTH, HEIGHT = 640, 360


def drawn_face(side):
    face = np.full((200, 200, 3), 90, np.uint8)
    cv2.ellipse(face, (100, 105), (66, 88), 0, 0, 360, (170, 190, 225), -1)
    for x in (72, 128):
        cv2.ellipse(face, (x, 82), (17, 10), 0, 0, 360, (90, 100, 120), -1)
        cv2.circle(face, (x, 83), 6, (20, 20, 20), -1)
        cv2.line(face, (x - 17, 66), (x + 17, 66), (50, 50, 60), 5)
    cv2.ellipse(face, (100, 122), (13, 5), 0, 0, 360, (105, 115, 150), -1)
    cv2.ellipse(face, (100, 148), (25, 6), 0, 0, 360, (70, 70, 130), -1)
    return cv2.resize(cv2.GaussianBlur(face, (0, 0), 2.5), (side, side))


def scene(*faces):
    """Each face is a square picture, and its degrees to the left of the centre and below it."""
    picture = np.full((3 * HEIGHT, 3 * WIDTH, 3), 90, np.uint8)
    for face, left, down in faces:
        ahead = FOCAL_LENGTH * WIDTH
        across = ahead * math.tan(math.radians(left))
        below = math.hypot(ahead, across) * math.tan(math.radians(down))
        x, y = (
            round(1.5 * WIDTH - across - len(face) / 2),
            round(1.5 * HEIGHT + below - len(face) / 2),
        )
        picture[y : y + len(face), x : x + len(face)] = face
    return picture[HEIGHT : 2 * HEIGHT, WIDTH : 2 * WIDTH].copy()


def show(file, picture):
    """Change what a camera that reads this file sees."""
    cv2.imwrite(partial := file.with_stem("partial"), picture)
    partial.replace(file)


def write_video(file, pictures, rate=15):
    video = cv2.VideoWriter(str(file), cv2.VideoWriter_fourcc(*"mp4v"), rate, (WIDTH, HEIGHT))
    for picture in pictures:
        video.write(picture)
    video.release()
    return file
