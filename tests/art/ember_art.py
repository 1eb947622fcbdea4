"""Ember's pixel art, one letter of `PALETTE` for each texel.

A box is two strips of pictures: its top and bottom (head end down), then its right side (head end
to the right), front and back. A picture half as wide as its face is completed by its mirror image.
A flat cube is a single picture. Cubes are named by bone and by their place in it; those left out
share another cube's texels.
"""

# Every ramp turns towards violet as it darkens and towards yellow as it lightens.
COAT = {"1": "#7d2440", "2": "#b0353a", "3": "#db5230", "4": "#f4762e", "5": "#ff9a3c", "6": "#ffbe5c"}
CREAM = {"a": "#dba07e", "b": "#f3c898", "c": "#ffe6b8", "d": "#fff8e2"}
PLUM = {"p": "#26142f", "q": "#562a4f", "r": "#8a3a5e", "s": "#b04c66"}
TEAL = {"t": "#175a72", "u": "#1b929c", "v": "#35c9b8", "w": "#a0f5da"}
FIRE = {"F": "#ff5a2b", "G": "#ff8c1e", "H": "#ffbe2e", "I": "#ffe066", "J": "#fffde4"}
FACE = {"m": "#8a2346", "n": "#ff8f8f", "W": "#ffffff"}
PALETTE = COAT | CREAM | PLUM | TEAL | FIRE | FACE | {".": "#00000000"}

CUBES = {
    ("head", 0): """
        334433 aaaaaa
        344443 aaaaaa
        444543 aaaaaa
        445544 abaaaa
        455554 bbbaab
        455555 bbbbbb
        555556 bbbbbb
        555566 cbbbbb
        555666 ccbbbb

        344455555 555556655555 334433
        344445554 45dc5665cd54 344443
        334444444 444455554444 344433
        223344444 4ppp4554ppp4 333432
        333444444 4Wpp4554Wpp4 333333
        223334444 4ptu4444ptu4 233332
        33333444c ctuv4444tuvc 223322
        23333bccc cnnccccccnnc 222222
        222bbbccd dccccccccccd b22222
        2aabbbbcc ccccbbbbcccc aab222
    """,
    ("head", 1): """
        c45 bmm
        c55 bmm
        d56 ccc

        ccd dcc ccc
        bcc ccd bbb
    """,
    ("head", 2): """
        rs qq

        q qq qq
    """,
    ("head", 3): """
        W d

        W W d
    """,
    ("jaw", 0): """
        bmnmb abbba
        bnnnb bbbbb
        cWnWc bcccb

        bbc bcccb mmmmm
    """,
    ("eyelid_left", 0): """
        444 qqq

        4 444 444
        4 555 444
        4 444 444
        p ppp 444
    """,
    ("horn_left", 0): """
        dd aa
        dd aa

        cd dd cc
        bc cc bb
        ab bb aa
    """,
    ("horn_left", 1): """
        d c

        d d d
        c d c
    """,
    ("ear_left", 0): """
        33333 33333
        44444 33333

        34 4cvv4 33333
        44 5cuv4 34433
        44 5dtc4 44443
        34 44444 33443
    """,
    ("ear_left", 1): """
        rrrr 3333
        ssss 3333

        rs sswr rrrr
        23 4wv3 2r22
    """,
    ("ear_left", 2): """
        rr rr
        ss rr

        rr sr qr
        rs ss rr
    """,
    ("fin_left", 0): """
        ...wv
        .wvv.
        vvu..
        ccddd
        bccc.
        ccd..
        bb...
    """,
    ("crest", 0): """
        ...w.....
        ..wv..w..
        ..vuv.vw.
        w.uuuuuv.
        vvu......
        .uu......
        wvu......
        ..u......
    """,
    ("body", 0): """
        3443 2abb
        4454 2bcc
        2233 2abb
        4554 3bcc
        4554 3bcc
        2233 2abb
        4554 3bcc
        4564 3bcc
        3444 2abb
        3333 3bcc
        3333 3bcc

        44245244333 3333 3443
        44245245433 3333 4444
        34434344443 33bc 3444
        33444444443 3bcc 3333
        23334443333 3bcc 233b
        222333333bb 3bbc 22ab
        22abbccbbbb bbbb 2aab
    """,
    ("body", 1): """
        w...w..
        vw..vw.
        uuv.uuv
    """,
    ("chest", 0): """
        bbb aaa
        bbb abb
        bbb bbc

        aab bbb aaa
        abc ccd aaa
        bcc cdd aaa
        bbc ccd aaa
        abb bcc aaa
    """,
    ("wing_left", 0): """
        455556 333344

        3 344455 333344
    """,
    ("wing_left", 1): """
        u....
        uv..u
        uvwvu
        uvvvu
        uuvvu
        tuuu3
    """,
    ("wing_tip_left", 0): """
        5555555d 4433333c

        4 4444445d c3333344
    """,
    ("wing_tip_left", 1): """
        u.......
        vw..u...
        vvw.uw..
        vvvuvvw.
        vvuvvvvw
        uuuuuvvv
        3uuuuuuv
        cd......
        .d......
    """,
    ("tail_1", 0): """
        45554 abbba
        45654 bcccb
        23332 abbba
        44544 bcccb

        4524 33333 44444
        4434 33333 44444
        3444 33333 33333
        3333 33333 33333
        bbab bbbbb bbbbb
    """,
    ("tail_2", 0): """
        45 bc
        56 bc
        23 ab
        45 bc

        5524 33 44
        4434 33 44
        3443 33 33
        bbab bb bb
    """,
    ("tail_2", 1): """
        .w..
        .uvv
    """,
    ("tail_3", 0): """
        565 bcb
        555 bcb
        232 aba
        454 bcb

        5524 333 555
        4434 333 444
        bcab bbb bbb
    """,
    ("tail_4", 0): """
        66 cc
        56 cc
        33 ab
        45 cc

        6534 33 66
        6cbb bb 66
    """,
    ("flame", 0): """
        HI FF
        IJ FG
        IJ FG
        HI FF

        GHHG GHHG GHHG
        HIIH HIIH HIIH
        GHHG GHHG GHHG
        FGGF FGGF FGGF
    """,
    ("flame", 1): """
        .....F...
        ....FF...
        ...FGF...
        ...FGGF..
        .F.GHGF..
        .FGGHHG.F
        FGGHIHGFF
        FGHIIIHGF
        FGHIJIHGF
        .GHIJIHG.
        .FGHIHGF.
        ...GGG...
    """,
    ("front_leg_left", 0): """
        333 rrr
        333 rrr
        333 rrr

        344 444 333
        344 444 333
        344 454 333
        334 444 233
        232 343 222
        222 333 222
    """,
    ("front_paw_left", 0): """
        cc aa
        cc an
        cd an
        dd na

        ccdd dddd cc
        bbcc cbbc bb
    """,
    ("hind_leg_left", 0): """
        444 222
        455 222
        455 222
        455 222
        444 222

        34554 455 344
        45654 454 344
        34544 444 333
        33444 344 233
        22333 333 222
    """,
    ("hind_leg_left", 1): """
        222 rrr
        222 rrr
        222 rrr

        222 222 222
        233 333 222
        222 333 222
    """,
}

ICON = """
    ..rs................sr..
    ..rss..............ssr..
    ..rwss...d....d...sswr..
    ..3wv4...dd..dd...4vw3..
    ..3vvc4..cc.wcc..4cvv3..
    ..3vuc45.bbvvbb.54cuv3..
    ...4tc555555555555ct4...
    ....4455555665555544....
    .d..445dc556655cd544..d.
    .wc.4444445555444444.cw.
    ..vc44ppp445544ppp44cv..
    dwvu44Wpp445544Wpp44uvwd
    .dcc44ptu444444ptu44ccd.
    ..wucctuv445544tuvccuw..
    ...ccnnccc5rs5cccnncc...
    ....dcccdccqqccdcccd....
    ....bcccbccddccbcccb....
    .....bbbbWammaWbbbb.....
    ..........bnnb..........
"""
