"""Finding the events and input keys that lead to a state, and the inputs that have a say in it."""

from .best_first import Obstacle
from .influences import InputInfluences
from .moves import NewKey, with_keys
from .reach import Way, find_way, find_way_to_arrow, force, released
from .routes import StateTarget
