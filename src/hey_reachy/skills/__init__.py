"""What the robot can do. Each skill is a tool, which is a thin layer over an engine."""

from hey_reachy.skills.skill import skill

__all__ = ["skill"]
