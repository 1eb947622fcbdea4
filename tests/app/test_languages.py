import pytest

from bonescope.app.languages import closest_language, wanted_language
from bonescope.app.settings import Settings


@pytest.mark.parametrize(
    ("name", "language"),
    [
        ("zh_CN.UTF-8", "zh_CN"),
        ("zh", "zh_CN"),
        ("zh-Hans-HK", "zh_CN"),
        ("zh_SG", "zh_CN"),
        ("zh_TW.Big5", "zh_TW"),
        ("zh-Hant", "zh_TW"),
        ("zh_HK", "zh_TW"),
        ("en_HK", "en"),
        ("C.UTF-8", "en"),
        ("", "en"),
    ],
)
def test_a_locale_gives_the_closest_language(name, language):
    assert closest_language(name) == language


def test_the_variable_beats_the_setting_which_beats_the_system(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "zh_TW:en")
    monkeypatch.delenv("BONESCOPE_LANGUAGE")
    assert wanted_language(Settings()) == "zh_TW"
    Settings().set("language", "en")
    assert wanted_language(Settings()) == "en"
    monkeypatch.setenv("BONESCOPE_LANGUAGE", "zh_CN")
    assert wanted_language(Settings()) == "zh_CN"
