"""What the user opened: sources, the stack of packs, and the subjects in it."""

from ..scene.spec import SubjectError
from .arrangement import Arrangement
from .downloads import Downloads
from .downloads.addresses import without_secrets
from .files.archives import ARCHIVE_SUFFIXES
from .files.disk import OpenError, disk_file
from .files.folders import MANIFEST_NAMES
from .files.neighbours import Nearby
from .files.reloading import FileCache
from .items import ListedItem
from .outfits import WIDE, default_slot, item_of
from .packs.finding import WORLD_LISTS, switched_on
from .packs.installed_game import DAMAGED_VANILLA
from .packs.pack import FOLDERS, LooseFiles, Pack
from .pairing import SIGNATURE
from .project import Project
from .provenance import Provenance, parts_of
from .scripts import ScriptCall
from .subjects import SUBJECT_KINDS, Subject, kind_name
from .trials.documents import json_text, parse_trial, typed_value
from .trials.files import Change, TrialFiles
from .trials.patch import Paste, Patch, paste_for, patch_for
