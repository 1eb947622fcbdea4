"""Particle effects. They follow an actor, and never change it."""
