"""The demo's sword and its icon, in the palette and the layout of `ember_art`."""

SWORD = {
    ("sword", 0): """
        I F
        J F
        I F

        IJI I I
        IJI I I
        HJH I I
        HIH H H
        HIH H H
        GIG H H
        GHG G G
        GHG G G
        FHF G G
        FGF F F
        3G3 F F
        3F3 3 3
    """,
    ("sword", 1): """
        w u
        v t
        v t
        v t
        v t
        w u

        vuu v v
    """,
    ("sword", 2): """
        q q

        r r r
        q q q
        r r r
        q q q
        r r r
        q q q
    """,
    ("sword", 3): """
        v t
        v t

        wv wv wv
        uu uu uu
    """,
    ("sword", 4): """
        J J

        J J J
        J J J
    """,
}

SWORD_ICON = """
    .............IIJ
    ............IJJI
    ...........HJIH.
    ..........HIIG..
    .........GIHG...
    ........GHHF....
    .......FHGF.....
    ..wv..FGG3......
    ...vu3GF3.......
    ....vuF3........
    ....rvu.........
    ...qr.ut........
    ..rq...ut.......
    wvr.............
    vu..............
    ut..............
"""
