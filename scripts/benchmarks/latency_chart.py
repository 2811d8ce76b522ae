"""Draws the latency benchmark's medians as bars, with ours divided into its stages."""

TITLES = {
    "move": "A command, to the first move",
    "question": "The time or a timer's state, to the first sound",
    "change": "Setting or cancelling a timer, to the first sound",
    "device": "A device in the home, to the first sound",
    "model": "An answer from the model, to the first sound",
}
NAMES = {"now": "Hey Reachy", "before": "17d817a", "assist": "Assist"}
COLOURS = {
    "hearing": "#0072b2",
    "waiting": "#56b4e9",
    "understanding": "#009e73",
    "model": "#d55e00",
    "tools": "#cc79a7",
    "voice": "#e69f00",
    "devices": "#555555",
}
LEFT, WIDEST, ROW = 100, 560, 20


def chart(figures):
    scale = WIDEST / max(each["median"] for kinds in figures.values() for each in kinds.values())
    shapes, top = [], 0
    for kind in (each for each in TITLES if each in figures["now"]):
        top += ROW + 8
        shapes.append(_text(10, top, TITLES[kind], "bold"))
        for name, kinds in (each for each in figures.items() if kind in each[1]):
            top, left, median = top + ROW, LEFT, kinds[kind]["median"]
            stages = {stage: ms / 1000 for stage, ms in kinds[kind]["stages_ms"].items()}
            stages["devices" if stages else ""] = max(0, median - sum(stages.values()))
            for stage, seconds in stages.items():
                shapes.append(_bar(left, top, seconds * scale, COLOURS.get(stage, "#bbbbbb")))
                left += seconds * scale
            shapes += [_text(10, top, NAMES[name]), _text(left + 6, top, f"{median:.2f} s")]
    top, left = top + 2 * ROW, 10
    for stage, colour in COLOURS.items():
        shapes += [_bar(left, top, 14, colour), _text(left + 18, top, stage)]
        left += 40 + 8 * len(stage)
    size = f'viewBox="0 0 {LEFT + WIDEST + 60} {top + 12}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    )
    return "\n".join([head, '<rect width="100%" height="100%" fill="white"/>', *shapes, "</svg>\n"])


def _text(left, baseline, words, weight="normal"):
    return f'<text x="{left:.0f}" y="{baseline}" font-weight="{weight}">{words}</text>'


def _bar(left, baseline, width, colour):
    place = f'x="{left:.1f}" y="{baseline - 12}"'
    return f'<rect {place} width="{width:.1f}" height="14" fill="{colour}"/>'
