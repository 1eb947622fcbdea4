"""What sound costs: `python tests/benchmarks/bench_sound.py`."""

import time

from bonescope.app.audio.deck import Deck
from bonescope.app.audio.speakers import PERIOD_MILLISECONDS
from bonescope.engine import open_project
from bonescope.engine.model.sound import SAMPLE_RATE
from bonescope.engine.runtime.sound.listener import Due, Listener
from bonescope.engine.runtime.sound.mixing import MOST_VOICES, mix_sound
from bonescope.resources import resource_path


def milliseconds(work, repeats):
    start = time.process_time()
    for repeat in range(repeats):
        work(repeat)
    return (time.process_time() - start) * 1000 / repeats


def main():
    preview = open_project(resource_path("demo")).preview()
    preview.set("query.is_delayed_attacking", 1)
    listener = Listener(preview, 0.0)
    listener.track.load(lambda done, total: None)
    voice = listener.track.voices(preview.events(0, 1))[-1]
    deck = Deck()

    def fill(_):
        deck.start([Due(voice, 0.0)] * MOST_VOICES)
        deck.pull(SAMPLE_RATE * PERIOD_MILLISECONDS // 1000)

    step = milliseconds(lambda repeat: listener.play_to(repeat / 60), 600)
    print(f"listening to the demo: {step:.2f} ms a frame (target 1)")
    print(f"{MOST_VOICES} sounds at once: {milliseconds(fill, 100):.1f} ms a buffer (target 8)")
    minute = milliseconds(lambda _: mix_sound(preview, 0, 60), 1)
    print(f"mixing a minute of attacks: {minute:.0f} ms (target 2000)")


if __name__ == "__main__":
    main()
