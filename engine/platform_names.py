"""The platforms' names, apart from their code, so that the command line can offer them at no cost."""

PLATFORMS = (
    "bedrock",
    "chaengine",
    "fmm",
    "netease",
)
"""All but the first are packages under `platforms`, asked in this order whether they know a folder."""
