"""PowerPoint's XML for shapes that appear on a click, which python-pptx does not write."""

from pptx.oxml.ns import nsdecls


def appearing(clicks: list[list[int]]) -> str:
    """The animation in which each click makes some shapes appear."""
    ids = iter(range(3, 10**6))

    def node(attributes: str, delay: str, children: str) -> str:
        start = f'<p:stCondLst><p:cond delay="{delay}"/></p:stCondLst>'
        inside = f"{start}<p:childTnLst>{children}</p:childTnLst>"
        return f'<p:par><p:cTn id="{next(ids)}" {attributes}>{inside}</p:cTn></p:par>'

    def appear(shape: int, first: bool) -> str:
        change = (
            f'<p:set><p:cBhvr><p:cTn id="{next(ids)}" dur="1" fill="hold"><p:stCondLst>'
            f'<p:cond delay="0"/></p:stCondLst></p:cTn><p:tgtEl><p:spTgt spid="{shape}"/></p:tgtEl>'
            "<p:attrNameLst><p:attrName>style.visibility</p:attrName></p:attrNameLst></p:cBhvr>"
            '<p:to><p:strVal val="visible"/></p:to></p:set>'
        )
        kind = f'nodeType="{"clickEffect" if first else "withEffect"}"'
        effect = 'presetID="1" presetClass="entr" presetSubtype="0" fill="hold"'
        return node(f"{effect} {kind}", "0", change)

    steps = ""
    for shapes in clicks:
        effects = "".join(appear(shape, shape == shapes[0]) for shape in shapes)
        steps += node('fill="hold"', "indefinite", node('fill="hold"', "0", effects))
    moves = "".join(
        f'<p:{way}CondLst><p:cond evt="on{way.title()}" delay="0"><p:tgtEl><p:sldTgt/></p:tgtEl>'
        f"</p:cond></p:{way}CondLst>"
        for way in ("prev", "next")
    )
    return (
        f'<p:timing {nsdecls("p")}><p:tnLst><p:par><p:cTn id="1" dur="indefinite" restart="never" '
        'nodeType="tmRoot"><p:childTnLst><p:seq concurrent="1" nextAc="seek"><p:cTn id="2" '
        f'dur="indefinite" nodeType="mainSeq"><p:childTnLst>{steps}</p:childTnLst></p:cTn>{moves}'
        "</p:seq></p:childTnLst></p:cTn></p:par></p:tnLst></p:timing>"
    )
