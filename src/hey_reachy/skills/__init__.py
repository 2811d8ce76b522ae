"""What a skill is, what it returns, and the plans that call it."""

from hey_reachy.skills.skill import skill

__all__ = ["skill"]
