"""How soon a folder of 500 models is listed on each platform, by the whole `bonescope list` command."""

from addons import HEADER, write_addon
from chaengines import IDLE, install, yaml
from measuring import Figure, command_seconds
from packs import geometry_json, image, write_files

from bonescope.resources import resource_path

COUNT = 500
MODELS = "plugins/FreeMinecraftModels/models"
LOGIC = """
    def OnTick{n}(self, args):
        for entity in self.entities.get(args["id"], []):
            if entity.health < {n}:
                self.Hurt(entity, args["damage"] * 2)
"""
CALLS = """
    def OnJoin(self, args):
        for name in ["clip%d" % it for it in range(20)]:
            queries.Register("query.mod.s{n}_" + name, 0)
            render.AddPlayerAnimation("s{n}_" + name, "animation.mob.wave")
        render.RebuildPlayerRender()
"""


def netease(folder):
    """With 500 scripts too, of which 50 make calls."""
    logic = "".join(LOGIC.format(n=n) for n in range(40))
    files = {f"rp/models/entity/m{n}.json": geometry_json(identifier=f"geometry.m{n}") for n in range(COUNT)}
    for n in range(COUNT):
        calls = "" if n % 10 else CALLS.format(n=n)
        files[f"bp/scripts/s{n}.py"] = f"{HEADER}class System{n}(object):{logic}{calls}"
    write_addon(folder, files=files)


def fmm(folder):
    golem = resource_path(f"examples/fmm/{MODELS}/moss_golem.bbmodel").read_bytes()
    write_files(folder, {f"{MODELS}/set_{n // 25}/Mob {n}.bbmodel": golem for n in range(COUNT)})


def chaengine(folder):
    files = {"geo.json": geometry_json(), "png": image(), "animation.json": IDLE}
    client = {f"model/{n}.{ending}": it for n in range(COUNT) for ending, it in files.items()}
    placed = {"scale": 1.0, "position": [0, 0, 0], "rotation": [0, 0, 0], "collision": [1, 1, 1]}
    entries = (
        yaml(f"e{n}", model=f"{n}.geo.json", texture=f"{n}.png", animation=f"{n}.animation.json", **placed)
        for n in range(COUNT)
    )
    install(folder, "".join(entries), client)


def figures(data):
    for write in (netease, fmm, chaengine):
        write(folder := data.scratch / write.__name__)
        yield Figure(
            f"list {COUNT} models, {write.__name__}", command_seconds("list", folder, runs=3), "s", 2
        )
