import json
import multiprocessing
import subprocess
import sys
from html.parser import HTMLParser
from urllib.parse import unquote

import numpy as np
import pytest
from commands import bonescope
from faulty_workers import FATAL, FragilePainter, never_answer
from packs import ENTITY, TEXTURE_FILE, entity_json, image, manifest_json, turning, write_files, write_pack
from PIL import Image, ImageDraw
from rendering import read_picture
from systems import only_on_linux

from bonescope.app.export.description import PictureSetup
from bonescope.app.export.lettering import Lettering
from bonescope.app.gallery import making
from bonescope.app.gallery.request import Card, CardResult, GalleryRequest, matches
from bonescope.app.gallery.sheet import ContactSheet
from bonescope.app.jobs.processes import ProcessPool, ProjectSources, TaskFailure
from bonescope.engine.project.arrangement import Arrangement

MARKUP = 'test:<script>alert(1)</script>"&#%'
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def zoo(folder, *names, **parts):
    """More entities, all blue, beside a red `ENTITY`."""
    textures = {"default": "textures/blue"}
    files = {
        f"entity/{at}.json": entity_json(identifier=it, textures=textures) for at, it in enumerate(names)
    }
    files |= {TEXTURE_FILE: image(RED), "textures/blue.png": image(BLUE)}
    return write_pack(folder / "pack", files=files | parts.pop("files", {}), **parts)


def gallery(pack, output, *arguments):
    return bonescope("gallery", pack, "-o", output, "--size=32x32", "--lighting=flat", "-j1", *arguments)


def middle(file):
    return tuple(read_picture(file)[16, 16, :3])


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(file.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


@pytest.mark.usefixtures("opengl")
def test_a_scenario_gives_its_subject_and_inputs(tmp_path):
    textures = {"default": TEXTURE_FILE.removesuffix(".png"), "blue": "textures/blue"}
    looks = {"geometry": "Geometry.default", "textures": ["q.is_baby ? Texture.blue : Texture.default"]}
    files = {"render_controllers/a.json": {"render_controllers": {"controller.render.a": looks}}}
    entity = {"textures": textures, "render_controllers": ["controller.render.a"]}
    zoo(tmp_path, "test:other", entity=entity, files=files)
    written = {"version": 1, "packs": ["pack"], "subject": ENTITY, "inputs": {"query.is_baby": 1}}
    (scenario := tmp_path / "baby.bonescope").write_text(json.dumps(written))
    for options, colour in (((), BLUE), (("--set=query.is_baby=0",), RED)):
        (made,) = gallery(scenario, tmp_path / "out", "--json", *options).json
        assert (made["id"], middle(made["file"])) == (ENTITY, colour)


@pytest.mark.usefixtures("opengl")
def test_a_folder_has_a_picture_of_each_subject_and_a_page_in_which_names_stay_text(tmp_path):
    broken = {"entity/bad.json": entity_json(identifier="test:bad", geometry={"default": "geometry.gone"})}
    pack = zoo(tmp_path, MARKUP, "test_mob", "test:猪", files=broken)
    outcome = gallery(pack, out := tmp_path / "out", "--kind=entity", "--json", "-j2")
    files = {it["id"]: it["file"] for it in outcome.json}
    assert (outcome.status, files.pop("test:bad")) == (1, None)
    assert "geometry.gone is not defined" in outcome.stderr
    colours = {name: middle(file) for name, file in files.items()}
    assert colours == {ENTITY: RED, MARKUP: BLUE, "test_mob": BLUE, "test:猪": BLUE}

    page = Page(out / "index.html")
    assert MARKUP in page.text
    assert [tag for tag, _ in page.tags].count("script") == 1
    linked = {str(out / unquote(own[it])) for _, own in page.tags for it in ("src", "href") if it in own}
    assert linked == set(files.values()) == {str(it) for it in out.iterdir() if it.name != "index.html"}


def test_a_pack_whose_errors_leave_nothing_to_draw_is_no_success(tmp_path):
    pack = zoo(tmp_path, entity={"geometry": {"default": "geometry.gone"}})
    outcome = gallery(pack, tmp_path / "out", "--kind=entity")
    assert (outcome.status, (tmp_path / "out").exists()) == (2, False)
    assert "geometry.gone is not defined" in outcome.stderr


@pytest.mark.usefixtures("opengl")
def test_a_sheet_has_the_pictures_in_order_with_their_names_beneath(tmp_path):
    outcome = gallery(zoo(tmp_path, "a:first"), sheet := tmp_path / "s.png", "--kind=entity", "--columns=2")
    assert (outcome.status, outcome.stdout.strip()) == (0, str(sheet))
    halves = np.array_split(read_picture(sheet)[..., :3], 2, axis=1)
    assert [[(half == colour).all(axis=2).any() for colour in (BLUE, RED)] for half in halves] == [
        [True, False],
        [False, True],
    ]
    assert all((half[42:] < 100).all(axis=2).any() for half in halves)
    assert sorted(it.name for it in tmp_path.iterdir()) == ["pack", "s.png"]


@pytest.mark.usefixtures("opengl")
def test_each_clip_is_one_loop_and_controllers_are_left_out(tmp_path):
    clips = {name: turning("body", {0: 0, end: 90}, loop=True) for name, end in (("bow", 0.4), ("nod", 0.8))}
    pack = zoo(tmp_path, clips=clips, controllers={"main": {"states": {"default": {"animations": ["bow"]}}}})
    made = gallery(
        pack, tmp_path / "out", "--each=animation", "--subject=mob", "--kind=entity", "--format=gif", "--json"
    )
    frames = {}
    for it in made.json:
        with Image.open(it["file"]) as film:
            frames[it["animation"]] = film.n_frames
    assert frames == {"bow": 10, "nod": 20}


@pytest.mark.usefixtures("opengl")
def test_each_variant_is_shown_once_and_a_limit_is_told(tmp_path):
    skins = {"Array.skins": ["Texture.default", "Texture.default", "Texture.blue", "Texture.green"]}
    chooser = {
        "arrays": {"textures": skins},
        "geometry": "Geometry.default",
        "textures": ["Array.skins[q.variant]"],
    }
    textures = {"default": "textures/entity/mob", "blue": "textures/blue", "green": "textures/green"}
    files = {
        "render_controllers/r.json": {"render_controllers": {"controller.render.mob": chooser}},
        "textures/green.png": image(GREEN),
    }
    pack = zoo(
        tmp_path, files=files, entity={"textures": textures, "render_controllers": ["controller.render.mob"]}
    )
    made = gallery(pack, tmp_path / "out", "--each=variant", "--kind=entity", "--most=2", "--json")
    assert [(it["inputs"], middle(it["file"])) for it in made.json] == [
        ({}, RED),
        ({"query.variant": 2}, BLUE),
    ]
    assert "Only the first 2 pictures of test:mob" in made.stderr


@pytest.mark.parametrize(
    ("output", "arguments", "reason"),
    [
        ("out", ["--subject=nobody"], "No subject matches"),
        ("out", ["--exclude=*"], "No subject matches"),
        ("sheet.png", ["--format=gif"], "holds still pictures"),
        ("out", ["--turntable"], "needs a film"),
        ("film.gif", [], "Name a folder"),
        ("site", [], "another kind of file"),
        ("sheet.png", ["--size=16000x16000"], "would be more than"),
        ("site/index.html/out", [], "could not be written"),
    ],
)
def test_a_wrong_call_is_refused_and_leaves_nothing(tmp_path, output, arguments, reason):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_text("mine")
    pack = zoo(tmp_path)
    before = set(tmp_path.rglob("*"))
    outcome = gallery(pack, tmp_path / output, *arguments)
    assert (outcome.status, reason in outcome.stderr) == (2, True)
    assert set(tmp_path.rglob("*")) == before


def test_patterns_ignore_case_and_may_leave_out_the_namespace():
    names = ("minecraft:pig", "minecraft:piglin", "minecraft:zombie_pig", "geometry.Pig", "[pig]")
    assert [[it for it in names if matches(it, [pattern])] for pattern in ("PIG", "pig?*", "[pig]")] == [
        ["minecraft:pig", "geometry.Pig"],
        ["minecraft:piglin"],
        ["[pig]"],
    ]


@pytest.mark.usefixtures("opengl")
def test_a_subject_that_kills_its_process_costs_only_its_own_picture(tmp_path, monkeypatch):
    monkeypatch.setattr(making, "CardRenderer", FragilePainter)
    outcome = gallery(zoo(tmp_path, FATAL), out := tmp_path / "out", "--kind=entity", "--json")
    assert (outcome.status, [(it["id"], it["failed"]) for it in outcome.json]) == (
        1,
        [(FATAL, True), (ENTITY, False)],
    )
    assert sorted(it.name for it in out.iterdir()) == ["index.html", "test_mob.png"]
    assert "crashed" in Page(out / "index.html").text


def test_a_task_that_hangs_is_given_up():
    others = set(multiprocessing.active_children())
    with ProcessPool(never_answer, size=1, patience=0) as crew:
        assert list(crew.work("ab", lambda done: None)) == [(0, TaskFailure.HUNG), (1, TaskFailure.HUNG)]
    assert set(multiprocessing.active_children()) == others


@pytest.mark.usefixtures("opengl")
def test_cancelling_at_the_last_moment_leaves_what_was_there(tmp_path):
    def cancel_when_drawn(done, total):
        if done:
            raise KeyboardInterrupt

    others = set(multiprocessing.active_children())
    opening = ProjectSources.of((zoo(tmp_path),), None, None, Arrangement())
    (out := tmp_path / "out").mkdir()
    (out / "test_mob.png").write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        making.make_gallery(
            opening,
            opening.open(),
            GalleryRequest(out, view=PictureSetup((8, 8))),
            cancel_when_drawn,
        )
    assert {it.name: it.read_text() for it in out.iterdir()} == {"test_mob.png": "earlier"}
    assert set(multiprocessing.active_children()) == others


@only_on_linux("process groups")
def test_ctrl_c_while_the_workers_start_prints_no_traceback(tmp_path):
    script = """
import os, signal, sys
from bonescope.app.cli import main
from bonescope.app.jobs import processes as crew
signal.signal(signal.SIGINT, signal.default_int_handler)
wait = crew.wait
def interrupted(*arguments):
    wait(*arguments)
    os.killpg(0, signal.SIGINT)
crew.wait = interrupted
main(sys.argv[1:])
"""
    call = [sys.executable, "-c", script, "gallery", zoo(tmp_path), "-o", tmp_path / "out"]
    done = subprocess.run(call, capture_output=True, text=True, start_new_session=True, timeout=120)
    assert (done.returncode, done.stderr.strip(), (tmp_path / "out").exists()) == (1, "Aborted!", False)


def test_long_names_are_broken_to_fit_and_keep_their_end():
    lettering = Lettering(12)
    lines = lettering.lines("animation." + "very_long." * 9 + "walk\n2", 120, 2)
    assert (len(lines), lines[0][:10], lines[1][-6:]) == (2, "animation.", "walk?2")
    assert max(map(lettering.width, lines)) <= 120


def test_chinese_is_drawn_as_characters_and_not_as_boxes():
    lettering = Lettering(16)
    if not lettering.can_show("猪牛"):
        pytest.skip("no Chinese font is installed (Debian, Ubuntu: sudo apt install fonts-noto-cjk)")
    drawn = [Image.new("L", (64, 24)) for _ in range(2)]
    for picture, text in zip(drawn, ("a:猪", "a:牛"), strict=True):
        lettering.write(ImageDraw.Draw(picture), 32, 0, text, "white")
    assert drawn[0].tobytes() != drawn[1].tobytes()


def test_a_sheet_says_when_no_font_has_a_character(tmp_path, monkeypatch):
    monkeypatch.setattr("bonescope.app.export.lettering._loaded", lambda *font: None)
    for name, notes in (("test:pig", 0), ("test:猪", 1)):
        card = Card("entity", name)
        assert (
            len(ContactSheet([card], (32, 32)).save([CardResult(card)], tmp_path, tmp_path / "sheet.png"))
            == notes
        )


def test_an_input_that_no_subject_reads_is_refused(tmp_path):
    pack = zoo(tmp_path, "test:other", clips={"sit": turning("head", "q.is_sitting * 40", loop=True)})
    assert gallery(pack, tmp_path / "a.png", "--set=q.is_sitting=1").status == 0
    outcome = gallery(pack, tmp_path / "b.png", "--set=q.is_sittting=1")
    assert (outcome.status, (tmp_path / "b.png").exists()) == (2, False)
    assert "query.is_sittting" in outcome.stderr


def test_each_look_that_the_spawn_event_can_give_is_shown_once(tmp_path):
    chooser = {
        "geometry": "Geometry.default",
        "textures": ["q.variant == 1 ? Texture.blue : Texture.default"],
    }
    groups = {
        name: {"minecraft:variant": {"value": at}} for at, name in enumerate(("red", "blue", "also_red"))
    }
    spawned = {"randomize": [{"add": {"component_groups": [it]}} for it in groups]}
    behaviour = {
        "description": {"identifier": ENTITY},
        "component_groups": groups,
        "events": {"minecraft:entity_spawned": spawned},
    }
    zoo(
        tmp_path,
        files={"render_controllers/r.json": {"render_controllers": {"controller.render.mob": chooser}}},
        entity={
            "textures": {"default": "textures/entity/mob", "blue": "textures/blue"},
            "render_controllers": ["controller.render.mob"],
        },
    )
    write_files(
        tmp_path / "bp",
        {"manifest.json": manifest_json(module="data"), "entities/mob.json": {"minecraft:entity": behaviour}},
    )
    made = gallery(tmp_path, tmp_path / "out", "--each=spawn", "--kind=entity", "--json").json
    assert [(it["file"].rpartition("-")[2], middle(it["file"])) for it in made] == [
        ("red.png", RED),
        ("blue.png", BLUE),
    ]


@pytest.mark.usefixtures("opengl")
def test_a_caption_has_the_name_above_the_identifier(tmp_path):
    pack = zoo(tmp_path, files={"texts/en_US.lang": f"entity.{ENTITY}.name=§6Big <i>Mob"})
    assert gallery(pack, tmp_path / "out", "--kind=entity").status == 0
    assert f"Big <i>Mob {ENTITY}" in Page(tmp_path / "out/index.html").text
