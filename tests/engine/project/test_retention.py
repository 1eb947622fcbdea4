"""A check builds everything, and should keep little of it."""

import gc
import weakref

from packs import TEXTURE, open_pack, turning

from bonescope.engine.formats import Kind, image


def test_only_definitions_in_use_outlive_a_check(tmp_path):
    clips = {f"clip{number}": turning("arm", number) for number in range(400)}
    project = open_pack(
        tmp_path, clips=clips, entity={"animations": {"shown": "animation.mob.clip0"}, "scripts": {}}
    )
    library, preview = project.library, project.preview(animation="shown")
    shown, unused = (library.find(Kind.CLIP, f"animation.mob.clip{number}") for number in (0, 1))
    remnant = weakref.ref(library.build(unused))
    project.check()
    gc.collect()
    assert remnant() is None
    assert library.build(shown) is preview.clip
    assert library.build(unused).id == "animation.mob.clip1"


def test_a_check_decodes_an_image_once_and_keeps_no_pixels(tmp_path, monkeypatch):
    made, decode = [], image.decode_image

    def watched(content):
        made.append(weakref.ref(pixels := decode(content)))
        return pixels

    monkeypatch.setattr(image, "decode_image", watched)
    project = open_pack(tmp_path)
    project.check()
    project.check()
    assert [pixels() for pixels in made] == [None]
    assert project.library.find_texture(TEXTURE).size == (64, 64)
