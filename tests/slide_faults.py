"""Step through a web deck as a clicker does, and say what does not fit."""

FAULTS = r"""() => {
    const slide = Reveal.getCurrentSlide(), faults = [];
    const seen = (selector) => [...slide.querySelectorAll(selector)]
        .filter((e) => e.getClientRects().length && !e.closest(".notes"));
    for (const e of seen("h1, h2, p, li, table, .equation, .ef-panel, .ef-legend, .ef-readout")) {
        const box = e.getBoundingClientRect();
        const outside = box.right > 1240 || box.bottom > 700 || box.top < 0;
        if (outside || e.scrollWidth > e.clientWidth + 2) faults.push(`overflows: ${e.innerText}`);
    }
    for (const e of seen(".body, .caption, .ensemble-figure, .ef-panels"))
        if (e.scrollHeight > e.clientHeight + 8) faults.push(`too tall: ${e.className}`);
    if (seen("h2").some((e) => e.offsetHeight > 70)) faults.push("the title has two lines");
    if (seen("[data-tex]:not(:has(.katex)), .ef-stale, [aria-busy=true], img").length)
        faults.push("an equation, a figure or a quotation failed");
    if (/\$|\*\*|\\[a-z(]/.test(slide.innerText)) faults.push("raw markup");
    return faults.map((fault) => `${slide.firstChild.textContent}: ${fault.slice(0, 80)}`);
}"""
AT_THE_END = "Reveal.isLastSlide() && !Reveal.availableFragments().next"


def faults_in(page):
    """The faults of every step, from the one on show to the last."""
    script = f"""async () => {{
        const faults = new Set();
        for (;; Reveal.next()) {{
            ({FAULTS})().forEach((fault) => faults.add(fault));
            if ({AT_THE_END}) return [...faults];
        }}
    }}"""
    return page.evaluate(script)
