"""Entries that name their files by address."""

import pytest
from chaengines import (
    BLUE,
    DEMO,
    GREEN,
    IDLE,
    RED,
    colours,
    crystal,
    curve,
    found,
    install,
    java_model,
    open_server,
    yaml,
)
from commands import bonescope
from loopback import HOST, Site, redirect
from packs import geometry_json, image, turn

REMOTE = """remote_crystal:
  display: "网络水晶"                                # 名称
  model: "{site}/crystal/crystal.geo.json" # 直链
  texture: "{site}/crystal/crystal.png"
  animation: "{site}/crystal/idle.animation.json"
  item-texture: "{site}/crystal/icon.png"
  default-animation: "idle"
  scale: 1.0
  position: [0, 0, 0]
  rotation: [0, 0, 0]
  collision: [1, 1, 1]
  brightness: 15
"""


@pytest.fixture
def site():
    with Site() as site:
        site.pages |= {
            "/crystal/crystal.geo.json": geometry_json(),
            "/crystal/crystal.png": image(RED),
            "/crystal/idle.animation.json": IDLE,
            "/crystal/icon.png": image(BLUE, (4, 4)),
        }
        yield site


@pytest.fixture
def online(tmp_path):
    return lambda **fields: open_server(tmp_path, yaml(**fields), online=True)


def test_a_block_with_every_field(tmp_path, site):
    project = open_server(tmp_path, REMOTE.format(site=site.address), online=True)
    before, preview = sorted(tmp_path.rglob("*")), project.preview("remote_crystal")
    assert (colours(preview.frame(0)), turn(preview, 0.5)) == ([RED], pytest.approx(45))
    preview.set("variable.as_item", 1)
    assert (colours(preview.frame(0)), preview.program.collision_box) == ([BLUE], (1, 1, 1))
    assert (project.check(), sorted(site.asked)) == ([], sorted(site.pages))
    assert sorted(tmp_path.rglob("*")) == before


def test_commands_download_only_when_allowed(tmp_path, site):
    install(tmp_path, REMOTE.format(site=site.address))
    said = bonescope("check", tmp_path).stdout
    assert ("chaengine-not-downloaded" in said, HOST in said, site.asked) == (True, True, [])
    posed = bonescope("pose", tmp_path, "--allow-network", "--json", time=0.5).json
    assert posed["bones"]["arm"]["rotation"][0] == pytest.approx(45)


def test_a_relative_field_stays_local_beside_a_remote_model(online, site):
    project = online(model=f"{site.address}/crystal/crystal.geo.json", texture="demo/demo.png")
    assert (colours(project.preview().frame(0)), site.asked) == ([GREEN], ["/crystal/crystal.geo.json"])


@pytest.mark.parametrize(
    "model", [geometry_json(), crystal(), java_model("x"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"]
)
def test_a_format_is_recognised_by_its_content(online, site, model):
    site.pages["/download.php?token=1"] = model
    project = online(model=f"{site.address}/download.php?token=1", texture="crystal/crystal.png")
    assert (colours(project.preview().frame(0)), project.check()) == ([BLUE], [])


def test_a_remote_project_brings_its_texture_and_animation(online, site):
    site.pages["/get"] = crystal(*curve())
    project = online(model=f"{site.address}/get", default_animation="main")
    frame = (preview := project.preview()).frame(0.2)
    assert (colours(frame), abs(frame.to_dict()["bones"]["arm"]["rotation"][2])) == ([RED], pytest.approx(90))
    assert (site.asked, bool(project.platform.server.as_in_the_editor(preview.program))) == (["/get"], True)


@pytest.mark.parametrize(
    "model", [crystal(textures=[{"name": "skin.png", "relative_path": "skin.png"}]), java_model("skin")]
)
def test_relative_textures_start_from_the_final_address(online, site, model):
    site.pages |= {
        "/short": redirect("/v2/gem?t=1"),
        "/v2/gem": model,
        "/v2/skin.png": image(GREEN, (16, 16)),
    }
    project = online(model=f"{site.address}/short")
    assert (colours(project.preview().frame(0)), project.check()) == ([GREEN], [])


@pytest.mark.parametrize("has_frames", [True, False])
def test_a_java_models_frames_come_from_the_same_address_and_query(online, site, has_frames):
    site.pages |= {"/m": java_model("x"), "/t.png": image(GREEN, (16, 32))}
    site.pages["/t.png.mcmeta?k=1"] = {"animation": {}} if has_frames else None
    project = online(model=f"{site.address}/m", texture=f"{site.address}/t.png?k=1")
    (surface,) = project.preview().program.geometry.surfaces
    assert (bool(surface.flipbook or surface.texture.flipbook), project.check()) == (has_frames, [])
    assert "/t.png.mcmeta?k=1" in site.asked


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ("<title>Sign in</title><input type=password>", "a login page"),
        ("<title>网盘分享</title><a>登录</a>", "a share page"),
        ("<p>Solve this captcha</p>", "a captcha page"),
        ("<button>Download</button>", "a download button"),
        ("<p>Hello</p>", "a web page"),
    ],
)
def test_a_page_is_named_as_such(online, site, body, says):
    site.pages["/m.json"] = f"<!DOCTYPE html><html>{body}</html>"
    (problem,) = online(model=f"{site.address}/m.json").check()
    assert (problem.code, problem.line, says in problem.message) == ("chaengine-web-page", 2, True)


def test_a_failed_animation_leaves_the_model_standing(online, site):
    project = online(**DEMO, animation=f"{site.address}/gone.json", default_animation="idle")
    assert (colours(project.preview().frame(0)), found(project)) == (
        [GREEN],
        [("chaengine-download-failed", 4)],
    )


@pytest.mark.parametrize("flags", [(), ("--allow-network",), ("--allow-network", "--json")])
def test_no_command_prints_a_token(tmp_path, site, flags):
    site.pages |= {"/page": "<html>", "/broken": '{"a": [', "/java": java_model("skin.png?token=SECRET")}
    site.pages["/gem"] = crystal()
    base = site.address.replace("//", "//me:SECRET@")
    models = [
        f"{base}/{it}?token=SECRET" for it in ("gone", "page", "broken", "java", "gem", "crystal/icon.png")
    ]
    models += [f"{base.replace('http', 'ftp')}/a?token=SECRET", "get.php?token=SECRET"]
    install(tmp_path, "".join(yaml(f"e{number}", model=it) for number, it in enumerate(models)))
    runs = [bonescope(*it, tmp_path, *flags) for it in (["check"], ["list"], ["pose", "--subject=e4"])]
    assert runs[0].status == 1
    assert "SECRET" not in "".join(it.stdout + it.stderr for it in runs)
