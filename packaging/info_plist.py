"""What macOS is told of the app. Only scenarios are ours; for the rest it offers "Open With"."""

IDENTIFIER = "app.bonescope.Bonescope"

_SCENARIO = "app.bonescope.scenario"
_VIEWED = {
    "Minecraft add-on": ["mcpack", "mcaddon", "mcworld", "mctemplate"],
    "Model": ["bbmodel", "fmmodel", "obj", "json"],
    "Archive": ["zip"],
}


def _document(name: str, rank: str, **match: list[str]) -> dict[str, object]:
    return {"CFBundleTypeName": name, "CFBundleTypeRole": "Viewer", "LSHandlerRank": rank, **match}


ENTRIES = {
    # PyInstaller would take these two from the console executable.
    "CFBundleExecutable": "bonescope-window",
    "LSBackgroundOnly": False,
    "LSApplicationCategoryType": "public.app-category.graphics-design",
    "NSHighResolutionCapable": True,
    "CFBundleLocalizations": ["en", "zh-Hans", "zh-Hant"],
    "CFBundleDocumentTypes": [
        _document("Bonescope scenario", "Owner", LSItemContentTypes=[_SCENARIO]),
        _document("Folder", "None", LSItemContentTypes=["public.folder"]),
        *(_document(name, "Alternate", CFBundleTypeExtensions=it) for name, it in _VIEWED.items()),
    ],
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": _SCENARIO,
            "UTTypeDescription": "Bonescope scenario",
            "UTTypeConformsTo": ["public.json"],
            "UTTypeTagSpecification": {"public.filename-extension": ["bonescope"]},
        }
    ],
}
