"""Questions about bones: which is under the pointer, who moves it, and where it goes."""

from . import sketches, trails
from .contributions import Cause, Contribution, PoseContributions, tracks_on
from .gizmo import Gizmo, GizmoOffer, offer_for, probe_of
from .handles import FREE, HANDLE_REACH, Handle, HandleDrag, Projection, grip_of, handle_at, handles_of
from .rigs import BoneRef, Masking, find_bone, pick, rigs_of, spelt_name
from .sketches import bone_axes, bone_outline, box_edges, collision_box, locators, pivots, skeleton, wireframe
from .targets import MODEL, GizmoTarget, holding_bone, tried_bones
from .trails import FootSlide, feet_of, foot_slides, marker_on, over_the_ground, path_of, walking_speed
from .written import (
    WrittenAxis,
    WrittenVector,
    keys_around,
    written_keys,
    written_pivot,
    written_rest_rotation,
)
